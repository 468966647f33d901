"""Recognises the pages that a site serves in place of the article."""

import re

LONGEST_WALL = 1_500
LONGEST_CONSENT_PAGE = 4_000
LONGEST_STUB = 600

_BOT_TITLE = re.compile(
    r"(?:just a moment|attention required|access denied|access to this page has been denied|security check"
    r"|are you a (?:robot|human)|pardon our interruption|one more step|checking your browser"
    r"|human verification|request (?:blocked|rejected)|robot check|captcha)\W*(?:cloudflare)?"
)
_BOT_TEXT = re.compile(
    r"checking your browser|enable javascript and cookies|please (?:enable|turn on) (?:js|javascript|cookies)"
    r"|(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re|’re) (?:a |not a )?(?:human|robot)"
    r"|unusual (?:traffic|activity) from your|you (?:need to|must) enable javascript"
    r"|javascript is (?:disabled|required)|complete the (?:security check|captcha)|press (?:&|and) hold"
    r"|you have been blocked|you don.t have permission to access"
)
_CONSENT_TEXT = re.compile(
    r"we (?:and our (?:\d+ )?partners )?use cookies|we value your privacy|before you continue|accept all"
    r"|reject all|manage (?:your )?(?:privacy|cookie|consent|preferences)|your privacy choices"
    r"|wir (?:verwenden|nutzen) cookies|alle akzeptieren|alle ablehnen|nous utilisons des cookies"
    r"|tout accepter|tout refuser|utilizamos cookies|aceptar todo|rechazar todo|utilizziamo i cookie"
)
_PAYWALL_TEXT = re.compile(
    r"(?:subscribe|sign in|log in|register)(?: now| today)? to (?:continue|keep|read|unlock)"
    r"|already a subscriber|(?:only|exclusively) (?:available )?(?:for|to) (?:paid |our )?subscribers"
    r"|(?:article|story|content|post) is (?:reserved )?for (?:paid |our )?subscribers|to continue reading"
    r"|you(?: have|'ve|’ve) reached your|réservé aux abonnés|nur für abonnenten|exclusivo para suscriptores"
)
_MISSING_TITLE = re.compile(r"(?:error )?(?:404\W*)?(?:(?:page |article )?not found|404)\W*")


def wall(title: str, text: str, *, article: bool, paywalled: bool) -> str:
    """Why this is not the article, or "". Only short pages are judged: a long one may report on walls."""
    if len(text) > LONGEST_CONSENT_PAGE:
        return ""
    title, text = title.lower(), text.lower()
    # A page that claims to be an article gets the benefit of the doubt sooner.
    short = len(text) <= (LONGEST_STUB // 2 if article else LONGEST_WALL)
    if short and (_BOT_TITLE.fullmatch(title) or _BOT_TEXT.search(text)):
        return "a bot wall, not the article"
    if short and _MISSING_TITLE.fullmatch(title):
        return "a “not found” page"
    phrases = len(set(_CONSENT_TEXT.findall(f"{title}\n{text}")))
    opens_so = _CONSENT_TEXT.match(title) or _CONSENT_TEXT.match(text)
    if (short and (opens_so or phrases > 1)) or (not article and phrases > 2):
        return "a consent page, not the article"
    if len(text) <= LONGEST_STUB and (_PAYWALL_TEXT.search(text) or (paywalled and short)):
        return "behind a paywall"
    return ""
