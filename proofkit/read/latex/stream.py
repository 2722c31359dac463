"""The tokens that are still to be read: those of the open files, and those that macros put back."""

from __future__ import annotations

from collections.abc import Sequence

from proofkit.read.latex.tokens import Token, Tokens


class Stream:
    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self.rest = list(reversed(tokens))

    def peek(self) -> str:
        return self.rest[-1].text if self.rest else ""

    def push(self, tokens: Sequence[Token]) -> None:
        self.rest.extend(reversed(tokens))

    def skip_spaces(self) -> None:
        while self.peek() == " ":
            self.rest.pop()

    def accept(self, text: str) -> bool:
        """Takes the next token if it is this one, with the spaces before it."""
        position = len(self.rest) - 1
        while position >= 0 and self.rest[position].text == " ":
            position -= 1
        if position < 0 or self.rest[position].text != text:
            return False
        del self.rest[position:]
        return True

    def argument(self) -> Tokens:
        """One token, or a group without its braces."""
        self.skip_spaces()
        if self.accept("{"):
            return self.until("}") or ()
        return (self.rest.pop(),) if self.peek() not in ("", "}") else ()

    def optional(self, opening: str = "[", closing: str = "]") -> Tokens | None:
        """An argument between these delimiters, if one comes next."""
        if self.peek() not in (opening, " "):
            return None
        start = self.rest[-8:]
        size = len(self.rest) - len(start)
        if not self.accept(opening):
            return None
        found = self.until(closing, nesting=opening)
        if found is None:
            self.rest[size:] = start
        return found

    def until(self, *ends: str, nesting: str = "") -> Tokens | None:
        """The tokens before `ends` next comes outside braces. If it never does, nothing is taken."""
        rest, depth, nested = self.rest, 0, 0
        for position in range(len(rest) - 1, len(ends) - 2, -1):
            text = rest[position].text
            if depth == 0 and all(rest[position - shift].text == end for shift, end in enumerate(ends)):
                if not nested:
                    found = tuple(reversed(rest[position + 1 :]))
                    del rest[position - len(ends) + 1 :]
                    return found
                nested -= 1
            elif text == "{":
                depth += 1
            elif text == "}":
                depth -= 1
            elif depth == 0 and text == nesting:
                nested += 1
            if depth < 0 or (depth == 0 and ends != ("}",) and len(rest) - position > _LONGEST_DELIMITED):
                break
        return None

    def name(self) -> str:
        """An argument as plain text, such as a label or the name of a file."""
        return "".join(token.text for token in self.argument()).strip()


# Braces are known to be balanced. Any other delimiter may never come, and the search for it must stay short.
_LONGEST_DELIMITED = 2_000
