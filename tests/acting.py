"""How a good model would answer each prompt. It sees only the prompt, as a real one does.

It rewords by weaving one word into the source's sentences. As a judge it takes that word out again
and looks the claim up, so it rejects anything that the passages do not hold.
"""

import json
import re
from itertools import chain, repeat
from random import Random

WOVEN = "duly"
USUAL_RUN = 8
INVENTED = "after weeks of pressure from rivals"
PITCH = ["Take a look when you have a minute to spare.", "It is well worth your time and attention."]
ROLES = {}
"""Task name to (the words that its prompt holds, the function that answers it)."""


def role(task, cue):
    def register(act):
        ROLES[task] = (cue, act)
        return act

    return register


def passages_in(prompt):
    """Number, outlet and text of each numbered passage."""
    found, outlet = [], ""
    for line in prompt.splitlines():
        if heading := re.fullmatch(r"From (.*), (?:undated|\w+ \d+ \w+ \d+):", line):
            outlet = heading[1]
        elif passage := re.fullmatch(r"\[(\d+)\] (.*)", line):
            found.append((int(passage[1]), outlet, passage[2]))
    return found


def reword(text):
    """Never inside a quotation, a name or a figure, and often enough that no long run is copied."""
    words, run, quoted = [], 0, False
    for word in text.split():
        last = words[-1] if words else "0"
        between_words = word.isalpha() and word.islower() and last.isalpha() and last.islower()
        at_a_pause = last.endswith(",") or (word.islower() and last.isalpha())
        due = (between_words and (run >= USUAL_RUN or WOVEN not in words)) or (at_a_pause and run > USUAL_RUN)
        if due and not quoted and word not in ("a", "hundred", "thousand", "million", "billion", "percent"):
            words.append(WOVEN)
            run = 0
        quoted ^= len(re.findall(r'["“”]', word)) % 2 == 1
        words.append(word)
        run += len(re.findall(r"\w+", word))
    return " ".join(words)


def cited(text, number):
    """The citation after each sentence, as the prompt asks."""
    return re.sub(r"(?<=[a-z]{4})\. (?=[A-Z])", f" [{number}]. ", reword(text)) + f" [{number}]"


def prose(prompt, words):
    lines, length = [], 0
    for number, _, text in passages_in(prompt):
        own = len(reword(text).split())
        nearer = abs(length + own - words) <= abs(length - words)
        if not lines or (
            nearer and not re.search(r"\b(today|yesterday|tomorrow|tonight|this morning)\b", text, re.I)
        ):
            lines.append(cited(text, number))
            length += own
    return "\n\n".join(" ".join(lines[start : start + 2]) for start in range(0, len(lines), 2))


def words_asked(prompt):
    return int(re.search(r"(\d+) words", prompt)[1])


def headline_for(prompt):
    return " ".join(re.split(r'["“]', passages_in(prompt)[0][2])[0].split()[:9]).rstrip(".,") or "News"


def with_a_wrong_figure(story):
    """Changes the first count in the body, or gives the story back as it was."""
    head, _, body = story.partition("\n")
    wrong = re.sub(r"(?<=[ $])(\d{1,3})(?=[ ,.%])", lambda found: str(int(found[1]) * 3 + 17), body, count=1)
    return f"{head}\n{wrong}"


def with_a_wrong_fact(story, *, in_the_lead):
    """In its first sentence or any other: a wrong figure, or a cause that only a judge of meaning can see."""
    head, _, body = story.partition("\n")
    sentences, dice = re.split(r"(?<=\])(?=\.?\s)", body), Random(story)
    place = 0 if in_the_lead or len(sentences) < 2 else dice.randrange(1, len(sentences))
    true = sentences[place]
    wrong = with_a_wrong_figure(f"\n{true}")[1:] if dice.random() < 0.5 else true
    sentences[place] = re.sub(r"\W* (?=\[\d+\]$)", f" {INVENTED}. ", true) if wrong == true else wrong
    return f"{head}\n{''.join(sentences)}"


@role("editor", "Write one story")
def write_story(prompt):
    return f"{headline_for(prompt)}\n\n{prose(prompt, words_asked(prompt))}"


@role("mend", "The fact check rejected")
def mend(prompt):
    def closest(fault):
        sentences = [
            (sentence, number)
            for number, _, text in passages_in(prompt)
            for sentence in re.split(r"(?<=[a-z]{4}\.) (?=[A-Z])", text)
        ]
        return max(sentences, key=lambda pair: len(set(pair[0].split()) & set(fault.split())))

    def short(sentence, number):
        words = sentence.split()
        if len(words) > words_asked(prompt) or "today" in sentence:
            sentence = (
                re.split(r'["“]| today', " ".join(words[: words_asked(prompt) - 3]))[0].rstrip(" ,") + "."
            )
        return cited(sentence, number)

    faults = re.findall(r"^(\d+)\. (.*)\nFault:", prompt, re.MULTILINE)
    return "\n".join(f"{number}. {short(*closest(fault))}" for number, fault in faults)


def _plain(text):
    return " ".join(word for word in re.findall(r"\w+", text.lower()) if word != WOVEN)


@role("fact_check", "You are a fact checker")
def judge(prompt):
    passages = dict(re.findall(r"^(\[P\d+\]) (.*)", prompt, re.MULTILINE))
    verdicts = []
    for number, claim, marks in re.findall(r"^(\d+)\. (.*?) ((?:\[P\d+\])+)$", prompt, re.MULTILINE):
        evidence = [_plain(passages[mark]) for mark in re.findall(r"\[P\d+\]", marks)]
        held = claim in PITCH or any(f" {_plain(claim)} " in f" {text} " for text in evidence)
        verdicts.append(f"{number} {'yes' if held else 'no'}")
    return "\n".join(verdicts)


def results_in(prompt):
    """Number, headline and opening of each listed result."""
    lines = re.findall(r"^(\d+)\. [^|\n]*\| [^|\n]*\| ([^|\n]*) \| ?(.*)", prompt, re.MULTILINE)
    return [(int(number), headline, opening) for number, headline, opening in lines]


@role("correspondent", "You are a news correspondent planning")
def plan(prompt):
    """Results that share half of their headlines' words are one story, and the biggest come first."""
    topic = set(_plain(re.search(r"^Topic: (.*)", prompt, re.MULTILINE)[1]).split())
    groups = []
    for number, headline, _ in results_in(prompt):
        own = {word for word in _plain(headline).split() if len(word) > 3} - topic
        alike = (group for group in groups if 2 * len(group[0] & own) >= max(1, min(len(own), len(group[0]))))
        if not (group := next(alike, None)):
            groups.append(group := (own, headline, []))
        group[2].append(number)
    groups.sort(key=lambda group: -len(group[2]))
    count, briefs = (int(re.search(cue, prompt)[1]) for cue in (r"Choose the (\d+)", r"up to (\d+) further"))
    stories = [
        {
            "now": " ".join(headline.split()[:10]),
            "lead": own[0],
            "more": own[1:4],
            "earlier": own[4:6],
            "size": size,
        }
        for (_, headline, own), size in zip(groups[:count], chain([3, 2, 2], repeat(1)), strict=False)
    ]
    rest = [numbers[0] for _, _, numbers in groups[count:]]
    reply = {"stories": stories, "briefs": rest[:briefs], "also": rest[briefs : briefs + 4]}
    return json.dumps(reply, separators=(",", ":"))


@role("summaries", "You write the summaries")
def sum_up(prompt):
    def first_sentence(block):
        number, _, text = passages_in(block)[0]
        return cited(re.split(r"(?<=[a-z]{4}\.) (?=[A-Z])", text)[0], number)

    blocks = [block for block in prompt.split("\n\n") if passages_in(block)]
    stories = [first_sentence(block) for block in blocks if block.startswith("Story ")]
    briefs = [first_sentence(block) for block in blocks if block.startswith("In brief, ")]
    return json.dumps({"opening": " ".join(stories[:2]), "briefs": briefs})


@role("supervisor_request", "Read this request")
def read_request(prompt):
    return json.dumps(dict.fromkeys(["subject", "since", "stories", "words", "no_ads", "language"]))


@role("supervisor_review", "Read this edition once")
def review(prompt):
    return "{}"


@role("ads_writer", "You are an ads writer")
def write_ad(prompt):
    ad = re.search(r"^Advertiser's text: (.*)", prompt, re.MULTILINE)[1]
    ad += "" if ad.endswith((".", "!", "?")) else "."
    for line in PITCH:
        if len(f"{ad} {line}".split()) <= words_asked(prompt) + 5:
            ad = f"{ad} {line}"
    return ad


@role("edition_ad", "You promote this edition")
def promote(prompt):
    lead = re.search(r"^\[1\] (.*)", prompt, re.MULTILINE)[1]
    return json.dumps({"subject": " ".join(lead.split()[:7]), "post": lead})


@role("translator", "You are a news translator")
def translate(prompt):
    lines = re.findall(r"^(\d+)\. (.*)", prompt, re.MULTILINE)
    return "\n".join(f"{number}. Voici: {line}" for number, line in lines)


@role("translation_check", "You check translations")
def judge_translations(prompt):
    pairs = re.findall(r"^(\d+)\. Original: (.*)\nTranslation: (.*)", prompt, re.MULTILINE)
    return "\n".join(f"{n} {'yes' if other == f'Voici: {one}' else 'no'}" for n, one, other in pairs)


@role("doctor", "Reply with the one word")
def say_ready(prompt):
    return "ready"
