"""Each story has an editor of its own, who writes from whole reports, checks, mends and falls back."""

import threading

from tests import acting, harbour
from tests.agents.test_copy import story
from tests.agents.test_write import write
from tests.harbour import number_of, sentences
from tests.model_server import USUAL

DEFENCE = "A spokesman for the port authority denied that the rota had been imposed without talks."


def test_a_capable_editor_reads_a_report_to_its_end(cli, news, capable):
    middle = [
        f"Berth {n} at Kestrel Harbour stood idle for {n + 1} hours, its foreman said." for n in range(50)
    ]
    news.publish(harbour.HEADLINE, "\n".join([harbour.STRIKE, *middle, DEFENCE]))
    write(cli)
    (request,) = capable.asked("editor")
    assert acting.passages_in(request.prompt)[-1][2] == DEFENCE
    assert f"Headline: {harbour.HEADLINE}" in request.prompt


def test_each_story_gets_its_own_verdicts(cli, news, capable):
    harbour.publish_all(news)

    def false_in_the_museums_second_sentence(request):
        text = acting.write_story(request.prompt)
        return (
            text.replace("lottery.", f"lottery {acting.INVENTED}.") if "harpoon" in request.prompt else text
        )

    sound = [len(one["sentences"]) for one in write(cli).json["stories"]]
    capable.always("editor", false_in_the_museums_second_sentence)
    result = write(cli)
    assert acting.INVENTED not in result.out
    assert [len(one["sentences"]) for one in result.json["stories"]] == [sound[0], sound[1] - 1]


def test_a_finished_story_is_checked_while_a_slower_one_is_written(cli, news, model):
    harbour.publish_all(news)
    judged, in_time = threading.Event(), []
    model.script("editor", lambda _: in_time.append(judged.wait(20)) or USUAL)
    model.script("fact_check", lambda _: judged.set() or USUAL)
    assert (write(cli, "--no-ads").code, in_time) == (0, [True])


def test_a_sound_sentence_that_leans_on_a_cut_one_is_mended_to_stand_alone(cli, news, model):
    harbour.publish_strike(news)
    alone = "Exporters fear that fruit worth $2 million could spoil"
    model.script("editor", story(("14 container", "40 container"), ("Exporters fear", "They fear")))
    model.script("mend", lambda asked: f"2. {alone} [{number_of(asked, '$2 million')}].")
    told = sentences(write(cli, "--checker", "rules").json)
    assert (f"{alone}." in told, any("40" in text for text in told)) == (True, False)


def test_a_sentence_is_never_given_a_citation_that_its_writer_did_not_give(cli, news, model):
    harbour.publish_strike(news)
    said = "Maren Oakes said that some 300 dockers walked out at Kestrel Harbour"
    model.script("editor", lambda asked: f"Strike\n{said} [{number_of(asked, '300 dockers')}].")
    write(cli, "--no-ads")
    (claim,) = (line for line in model.asked("fact_check")[0].prompt.splitlines() if said in line)
    assert claim.count("[P") == 1


def test_a_mend_that_offers_nothing_is_reported(cli, news, model):
    harbour.publish_strike(news)
    model.script("editor", "Strike\nAbout 900 dockers walked out at Kestrel Harbour [1].")
    model.always("mend", "")
    said = "Could not mend “About 900 dockers walked out at Kestrel Harbour.”: The model offered nothing"
    assert said in write(cli).err
