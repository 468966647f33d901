"""How a good model would answer the prompts of `ask` and `chat`."""

import re

from tests.acting import passages_in, prose, role, words_asked, write_story


@role("answer", "You are a news researcher. Answer the reader's question")
def answer(prompt):
    rules = prompt.partition("\nRules:")[2]
    return prose(prompt, words_asked(rules) // 2) if passages_in(prompt) else "NO ANSWER"


def _said(prompt):
    return re.search(r"^The reader now says: (.*)", prompt, re.MULTILINE)[1]


@role("chat_answer", "of a newsroom, talking with a reader")
def answer_in_chat(prompt):
    return answer(prompt)


@role("chat_editor", "taking a reader's note on the text")
def take_note(prompt):
    """Like a small model, it calls no tool: tests script the calls that they want."""
    return f"Noted: {_said(prompt)}."


@role("chat_ads", "taking a reader's note on the ad")
def take_ad_note(prompt):
    return take_note(prompt)


@role("chat_revise", "Revise this story to about")
def revise(prompt):
    return write_story(prompt)
