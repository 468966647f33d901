"""Figures and names that the passages have, but in another place."""

import pytest

from tests.samples.cited import ruled

RESULTS = "Takings rose 14% to $2.6 billion, while costs fell 5% to $700 million."
STAFF = "The firm employs 900 people in Hull and 250 in Bath."
SEATS = "The Liberals won 41 seats and the Greens won 17."
FARES = "Tickets cost $15 for adults and $6 for children."
RATE = "Unemployment fell from 6.4% to 5.1%."
SPEAKERS = "Ana Quill said the cranes were unsafe to use. Tom Varga said the quay would reopen soon."
MAYOR = "Mayor Ida Roos opened the library. Paul Venn stayed away."

FAITHFUL = [
    ("Costs dropped five percent and takings grew 14%.", RESULTS),
    ("Despite higher takings, spending fell 5%.", RESULTS),
    ("There was a 5% drop in costs.", RESULTS),
    ("The firm employs 250 people in Bath and 900 in Hull.", STAFF),
    ("In Bath the firm employs 250 people.", STAFF),
    ("The Greens took 17 seats.", SEATS),
    ("Children pay $6.", FARES),
    ("Unemployment was 5.1%, down from 6.4%.", RATE),
    ("Sales will rise 8%.", "Sales rose 12% and are expected to rise 8%."),
    ("Sales rose 8% in Europe.", "Sales rose 12%. In Europe, demand rose 8%."),
    ("The dollar fell 2%.", "The euro rose 2%."),
    ("Fares will fall up to 5%.", "Fares will be cut by 5%."),
    ("The trip takes 6 days instead of the usual 9 days.", "The trip takes 6 days (it used to be 9 days)."),
    ("The clerk received 9 months.", "Quill received 4 months. Varga got 9 months."),
    ("Tern was bought by Brisa.", "Brisa bought Tern."),
    ("Varga met Quill.", "Quill met Varga."),
    ("Varga said that the quay would reopen soon.", SPEAKERS),
    (
        "Brisa said that the cranes were unsafe to use.",
        "Quill said the cranes were unsafe to use. She runs Brisa.",
    ),
    ("Quill denies the port is bankrupt.", "Quill denied that the port is bankrupt."),
    ("Exports rose threefold.", "Exports tripled."),
    ("The National Ports Authority shut it.", "The NPA closed the quay."),
]
UNFAITHFUL = [
    ("Takings fell 14%.", RESULTS, "a rise"),
    ("Costs were 5% higher.", RESULTS, "a fall"),
    ("There was a fourteen percent drop in takings.", RESULTS, "a rise"),
    ("Takings changed by 5%.", RESULTS, "14%"),
    ("Costs were $2.6bn.", RESULTS, "$700 million"),
    ("The firm employs 250 people in Hull and 900 in Bath.", STAFF, "900 for that"),
    ("In Bath the firm employs 900 people.", STAFF, "250 for that"),
    ("The Greens won 41 seats.", SEATS, "17"),
    ("Tickets cost $6 for adults.", FARES, "$15"),
    ("Unemployment rose to 5.1%.", RATE, "a fall"),
    ("Unemployment fell to 6.4%.", RATE, "5.1%"),
    ("Unemployment went from 5.1% to 6.4%.", RATE, "from 6.4% to 5.1%"),
    ("Varga won 52%.", "Ana Quill, 54, won 52%, and Tom Varga, 61, won 45%.", "45%"),
    ("It got $3m from parents.", "It got $3m from the council and $1m from parents.", "$1m"),
    ("The index closed up 80 points.", "The index closed down 80 points.", "a fall"),
    ("Exports doubled.", "Exports tripled.", "tripled"),
    ("Tern Cells bought Brisa.", "Brisa bought Tern Cells.", "Brisa bought Tern Cells"),
    ("The cranes were unsafe to use, Varga said.", SPEAKERS, "Ana Quill"),
    ("Mayor Paul Venn opened the library.", MAYOR, "Ida Roos"),
    ("Mayor Ida Ross opened it.", MAYOR, "Ross"),
    ("The port is bankrupt.", "Quill denied that the port is bankrupt.", "denied"),
]


@pytest.mark.parametrize(("text", "passage"), FAITHFUL)
def test_a_rewording_raises_no_alarm(text, passage):
    checked = ruled(text, passage)
    assert (checked.verdict, checked.reason) == ("no_mismatch", "")


@pytest.mark.parametrize(("text", "passage", "named"), UNFAITHFUL)
def test_what_is_misplaced_is_named(text, passage, named):
    checked = ruled(text, passage)
    assert checked.verdict == "unsupported"
    assert named in checked.reason
