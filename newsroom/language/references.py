"""Finds what a sentence takes for granted: the sentence before it, or a name given earlier."""

import re

from newsroom.language.lexicon import ORDINARY_STEMS
from newsroom.language.names import find_names
from newsroom.language.sentences import is_only_quotation, outside_quotations
from newsroom.language.wordlists import word_list
from newsroom.language.words import STOP_WORDS, stem, terms, tokens

_CONNECTIVES = word_list("references_connectives")
_CONNECTIVE_PHRASE = re.compile(
    r"(?:In (?:addition|response|turn|fact|contrast|other words|short|return|comparison|this case|that case),"
    r"|As (?:a result|an alternative|such),|Word is|More important"
    r"|At the (?:same )?time,|For (?:example|instance)|By (?:contrast|comparison|then)"
    r"|In particular,|Within (?:hours|minutes|days),"
    r"|On the other hand|Since then|After all|Of course|To be sure|Asked\b|When asked|At one point"
    r"|(?:\w+ ){1,3}(?:later|earlier),|One of th(?:em|ose|ese)|Among th(?:em|ose|ese)|Sin embargo"
    r"|他|她|它|这|這|此|该|該|其|但|而|因此|同时|同時|另外|不过|然而|对此"
    r"|彼|その|この|それ|これ|しかし|また|一方"
    r"|ただ|さらに|そして|그는|그녀|그러나|하지만|이는|이에|또한)"
)
_PRONOUNS = word_list("references_pronouns")
_PLURAL_PRONOUNS = word_list("references_plural_pronouns")
_PERSONS = word_list("references_persons")
_POINTER = re.compile(
    r"\b(?:[Tt]hese|[Tt]hose(?! who| with| in | of | that)|such(?! as)|the (?:latter|former,|same|two\b)"
    r"|both (?=[a-z]+s\b)|said (?:later|earlier)"
    r"|this(?! (?:week|year|month|morning|afternoon|evening|spring|summer|fall|autumn|winter|season|past))"
    r"|(?:of|in|on|to|for|with|at|about|after|from|by|since|during) that"
    r"|however|though,|meanwhile|(?<!, )then(?![-,])"
    r"|(?:do|did|done|doing) so)\b"
)
_FAR_POINTER = re.compile(r"such an? |, they (?:both|said|say|added|wrote)\b|, it (?:said|added)\b")
# "The move" means nothing to a reader who has not been told of one.
_VAGUE = re.compile(
    r"(?:^T|^\w+ t|(?:said|told|to|in) t|, t)he (?:(?:new|latest|same) )?"
    r"(?P<noun>move|decision|announcement|comment"
    r"|remark|statement|incident|change|step|action|development|news|episode|finding|result|figure|number"
    r"|measure|issue|case|letter|report|source|official|person|people|spokes\w+|pair|group|compan(?:y|ie)"
    r"|agency|poll|survey|study|memo|document|filing|order|plan|proposal|effort|idea|question|problem|exchange"
    r"|meeting|interview|speech|post|tweet|video|bill|deal|ruling|suit|lawsuit|aide|judge|senator|event"
    r"|outlet|paper|newspaper|network|station"
    r")s?\b(?! (?:of|to|by|that|from)\b)"
)
_DEFINITE_OPENING = re.compile(r"The ((?:[a-z][\w-]* ){1,2})")
_REST_OF_HEADING = re.compile(r"[^.\n]{1,150}\n")
_SPEAKER = re.compile(r"[”\"],? (?:([A-Z]\w+) (?:said|says|told|added|wrote)|said ([A-Z]\w+)[.,])")
_HONORIFICS = word_list("references_honorifics")
_NOT_SURNAMES = word_list("references_not_surnames")
_KNOWN_PERSON = re.compile(r"\b(?:Mr|Mrs|Ms)\.? ([A-Z][\w-]+)\b(?! [A-Z])")
_GOES_ON = re.compile(r"[^.\n]* (?:do|did|done) so\b")
_TOP_CHARACTERS = 600


def leans_back(sentence: str, *, opening: bool = False) -> bool:
    """It cannot be understood without the sentence before it."""
    every = tokens(sentence)
    if not every or _CONNECTIVE_PHRASE.match(sentence):
        return True
    own_text = outside_quotations(sentence)
    if is_only_quotation(sentence) or _FAR_POINTER.search(own_text):
        return True
    if every[0].lower() in _CONNECTIVES and not _opens_by_itself(every):
        return True
    if opening and sentence[0].isalpha():
        # Nothing comes before an article's opening: its "After he spoke, Lee left" points forward.
        return _has_loose_pronoun(every[:1])
    # A quotation's first words need an antecedent too; later ones are its speaker's affair.
    readings = [every] if own_text == sentence else [every[:8], tokens(own_text)]
    return bool(_POINTER.search(own_text[:90])) or any(map(_has_loose_pronoun, readings))


def vague_terms(sentence: str) -> set[str]:
    """Terms of "the move" or "the official said", which the story must already have used."""
    return {term for found in _VAGUE.finditer(sentence) for term in terms(found["noun"])}


def opening_terms(sentence: str) -> set[str]:
    """Terms of an opening such as "The old bridge", which reads best once the story has used one."""
    opening = _DEFINITE_OPENING.match(sentence)
    return set(terms(opening[1])) if opening else set()


def bare_surnames(sentence: str, before: str) -> set[str]:
    """Names that stand alone: those of speakers, and those that the text before gave in full."""
    bare: set[str] = set()
    full: set[str] = set()
    for name in find_names(sentence):
        parts = list(filter(_is_name_part, name.words))
        if len(parts) > 1:
            full.update(parts)
        elif parts and not parts[0].isupper() and not sentence.endswith(("the ", "in "), 0, name.start):
            bare.add(parts[0])
    speakers = {speaker[1] or speaker[2] for speaker in _SPEAKER.finditer(sentence)}
    return {surname for surname in bare - full if surname in speakers or full_name(surname, before)}


def _is_name_part(word: str) -> bool:
    return word not in _HONORIFICS and word not in _NOT_SURNAMES and word.lower() not in STOP_WORDS


def full_name(surname: str, text: str) -> str:
    """With the first name that the text gives at its first mention, or "" if it gives none."""
    at = text.find(surname)
    # In a heading, capitals say nothing about names.
    if at < 2 or text[at - 1] != " " or _REST_OF_HEADING.match(text, at):
        return ""
    first = "".join(text[max(0, at - 30) : at].split()[-1:])
    is_a_name = (
        first[:1].isupper() and not first.endswith((",", ":", ";", "'s", "’s")) and _is_name_part(first)
    )
    return f"{first} {surname}" if is_a_name else ""


def _opens_by_itself(every: list[str]) -> bool:
    """As "This week", "First Lady" and "Even though" do."""
    second = every[1] if len(every) > 1 else ""
    if every[0] in ("First", "Second", "Third", "Both"):
        return second[:1].isupper()
    if every[0] in ("Earlier", "Later"):
        return second == "this" or second.endswith("day")
    return second in ("week", "year", "month", "though", "week's", "year's")


def _has_loose_pronoun(sequence: list[str]) -> bool:
    """A pronoun comes before anyone whom it could mean."""
    someone = several = False
    for place, token in enumerate(sequence):
        word = token.lower()
        if (word in _PRONOUNS and not someone) or (word in _PLURAL_PRONOUNS and not (several or place > 5)):
            return True
        # The capital of an opening word proves nothing in "Like the others," or "Speaking later,".
        ordinary = place == 0 and (word.endswith(("ing", "ed")) or stem(word) in ORDINARY_STEMS)
        named = token[0].isupper() and _is_name_part(token) and not ordinary
        someone = someone or named or word in _PERSONS
        if someone and place > 5:
            return False
        several = several or (word.endswith("s") and word not in STOP_WORDS) or word == "people"
    return False


def starts_midway(text: str) -> bool:
    """Its first lines take something as told, such as who "Mr. Lee" is: its opening has been lost."""
    top = text[:_TOP_CHARACTERS]
    introduced = (top.find(known[1]) < known.start(1) for known in _KNOWN_PERSON.finditer(top))
    return _GOES_ON.match(top) is not None or not all(introduced)
