"""The code of a project as a whole: which files say what, what a name means, and which values reach a call."""
