import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsroom.language.codes import known_code
from newsroom.language.identify import language_of
from newsroom.language.words import terms


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "The dockers voted on Tuesday to end a strike that had closed the port."),
        ("en", "The firm is known in China as 比亚迪, and it sells more cars than Tesla."),
        ("de", "Die Hafenarbeiter haben am Dienstag für das Ende des Streiks gestimmt."),
        ("fr", "Les dockers ont voté mardi la fin de la grève qui bloquait le port."),
        ("es", "Los estibadores votaron el martes a favor de poner fin a la huelga."),
        ("ru", "Во вторник докеры проголосовали за то, чтобы они вернулись на работу."),
        ("ar", "صوت عمال الميناء يوم الثلاثاء على إنهاء الإضراب الذي بدأ في الأسبوع الماضي."),
        ("hi", "बंदरगाह के मज़दूरों ने मंगलवार को हड़ताल ख़त्म कर दी।"),
        ("zh", "SpaceX 周二发射了新一批卫星。"),
        ("ja", "港湾労働者は火曜日、ストの終了を決めた。"),
        ("ko", "항만 노동자들이 화요일 파업을 끝냈다."),
        ("", "Port Avalon"),
        ("", "Q3 | 4,100 | 12% | Avalon | Meridian"),
        ("", ""),
    ],
)
def test_a_text_is_placed_or_left_unplaced(code, text):
    assert language_of(text) == code


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text())
def test_any_text_gives_a_known_language_or_none(text):
    assert (code := language_of(text)) in ("", "br", "st") or known_code(code)


@pytest.mark.parametrize(
    ("code", "forms"), [("de", "Streiks Streik"), ("es", "huelgas huelga"), ("ru", "порты порта")]
)
def test_a_language_has_its_own_stemmer(code, forms):
    assert len(set(terms(forms, code))) == 1
