import json

import pytest

JOIN = "/gradio_api/queue/join"


def call(site, data, **headers):
    body = json.dumps({"data": data, "fn_index": 3, "session_hash": "visitor"})
    return site.request(JOIN, method="POST", body=body, **{"Content_Type": "application/json"} | headers)


def test_the_page_itself_is_admitted_under_either_name(site):
    assert call(site, [""], Origin=site.url, Sec_Fetch_Site="same-origin").status == 200
    page = site.request("/", Host=f"localhost:{site.port}", X_Forwarded_Host="elsewhere.example")
    assert page.status == 200 and "elsewhere.example" not in page.text
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "same-site"},
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "document"},
    ],
)
def test_other_sites_are_refused(site, headers):
    assert call(site, [""], **headers).status == 403
    assert site.request("/editions/last.json", **headers).status == 403


@pytest.mark.parametrize(
    "path",
    [
        "/gradio_api/file={diary}",
        "/gradio_api/file/{diary}",
        "/gradio_api/file={news}",
        "/gradio_api/proxy={news}",
        "/gradio_api/upload",
        "/gradio_api/component_server",
        "/gradio_api/call/_write",
        "/gradio_api/deep_link",
        "/static/../gradio_api/file={diary}",
        "/assets/%2e%2e/index.html",
        "/assets/{diary}",
        "/editions/..%2Fdiary.txt",
        "/editions/diary.txt",
        "/editions/last.exe",
    ],
)
def test_no_route_reads_a_file_or_an_address(site, news, path):
    for method in ("GET", "POST"):
        reply = site.request(path.format(diary=site.home / "diary.txt", news=news.url), method=method)
        assert reply.status in (403, 404) and "4417" not in reply.text
    assert news.hits == []


def test_a_call_cannot_carry_a_file_or_come_from_a_form(site, news):
    for place in (str(site.home / "diary.txt"), news.url):
        assert call(site, [{"path": place, "meta": {"_type": "gradio.FileData"}}]).status == 400
    assert call(site, [""], Content_Type="text/plain").status == 400
    assert call(site, ["long" * 26_000]).status == 400
    for body in ("[", "[]", "[" * 50_000, '{"data": 1}'):
        assert site.request(JOIN, method="POST", body=body, Content_Type="application/json").status == 400
    assert news.hits == []
