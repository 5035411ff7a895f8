"""What pages and commands show, as data, and its forms as HTML, LaTeX, Markdown and text. No Streamlit."""
