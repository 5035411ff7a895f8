from drop_dash.review import ReviewStore, Subject

RIVER = Subject("0a1b2c3d4e5f6071", "the Vltava", "q1", "Which river flows past the mill?")
MILL = Subject("1122334455667788", "Příliš starý mlýn", "q2", "Co stojí u řeky?")


def meaning(state):
    """All of a state but what depends on the file's bytes."""
    return state.tags, state.notes, state.wrong_golds, state.marked_reviewed, list(state.tag_keys.items())


def merged(*files):
    store = ReviewStore()
    store.merge(b"".join(files))
    return store.state()


def tagged(*tags, subject=RIVER):
    store = ReviewStore(author="first")
    store.add(subject, tags)
    return store.to_bytes()


def notes(state, subject=RIVER):
    return [(note.author, note.text) for note in state.notes.get(subject.key, ())]
