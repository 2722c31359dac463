"""Every word of the language, as functions of terms. Each keeps all that it is given, in its place."""
