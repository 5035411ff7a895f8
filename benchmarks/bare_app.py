"""The least that Streamlit can do for a click. The dashboard's filters are timed against it."""

import streamlit as st

st.text(f"The switch is {'on' if st.sidebar.toggle('Failures only') else 'off'}.")
