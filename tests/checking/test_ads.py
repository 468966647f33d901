import pytest

from newsroom.checking.ads import ad_fault, is_grim

SPONSOR = "Tern Coffee: fresh beans for $12 a bag with code TERN20 at https://tern.example/Beans"
AD = "Wake up with Tern Coffee. Beans are $12 a bag with code TERN20 at https://tern.example/Beans."
NEWS = ["Dockers shut Elmsworth port", "Ana Quill led the walkout."]


def test_faithful_ads_run():
    assert not ad_fault(AD, sponsor=SPONSOR, news=NEWS)
    assert not ad_fault(SPONSOR, sponsor=SPONSOR, news=NEWS)
    assert not ad_fault("Curious? Savour the whole story in one place with Newsroom.", sponsor="", news=NEWS)


def test_the_sponsors_own_words_are_allowed():
    sponsor = "Elmsworth Funerals: award-winning care and a free first visit."
    assert not ad_fault(
        "Award-winning care from Elmsworth Funerals. A visit is free.", sponsor=sponsor, news=NEWS
    )


@pytest.mark.parametrize(
    ("ad", "named"),
    [
        (AD.replace("/Beans", "/beans"), "link"),
        (AD.replace("/Beans", "/Beans/more"), "link"),
        (AD.replace("TERN20", "TERN200"), "code"),
        (AD.replace("$12", "$12.50"), "price"),
        (f"{AD} Save 30%.", "price"),
        (f"{AD} Or try deals.example.", "link"),
        (f"{AD} Ready in 5 minutes.", "figure"),
        (f"{AD} Ends Friday.", "date"),
        (f"{AD} Shipping is free.", "offer"),
        (f"{AD} Recommended by doctors.", "endorsement"),
        (f"{AD} “The best I ever had.”", "quotation"),
        (f"{AD} Quill drinks it.", "Quill"),
        (f"{AD} Better than Starling.", "Starling"),
        (f"{AD} An earthquake of flavour.", "tragedy"),
        ("", "not an ad"),
    ],
)
def test_faults_are_named(ad, named):
    assert named in ad_fault(ad, sponsor=SPONSOR, news=NEWS)


def test_grim_news():
    assert is_grim([*NEWS, "Two killed as crane falls"])
    assert not is_grim([*NEWS, "Deadline nears for skilled workers"])
