"""How a good model would answer the prompts of `ask` and `chat`."""

from tests.acting import passages_in, prose, role, words_asked


@role("answer", "You are a news researcher. Answer the reader's question")
def answer(prompt):
    rules = prompt.partition("\nRules:")[2]
    return prose(prompt, words_asked(rules) // 2) if passages_in(prompt) else "NO ANSWER"
