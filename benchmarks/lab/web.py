# /// script
# requires-python = ">=3.11"
# dependencies = ["aiohttp"]
# ///
"""A news web on loopback: real articles, a host for each outlet, and a search engine over them.

http://127.0.0.1:PORT   GET /search speaks SearXNG, POST /search speaks Tavily; /feeds.opml; /hits
http://127.0.1.N:PORT   an outlet: /, /news/ID, /feed.xml, /robots.txt
"""

import argparse
import asyncio
import math
import re
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime
from html import escape
from pathlib import Path

from aiohttp import web
from corpus import corpus_of, page, roll, rows

DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}


def words(text: str) -> list[str]:
    """Chinese is indexed by pairs of characters."""
    pairs = re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)
    return re.findall(r"[^\W\u4e00-\u9fff]+", text.lower()) + pairs


def hours_before_midnight(article: dict) -> float:
    if stamp := article.get("time"):
        at = datetime.fromisoformat(stamp)
        return max(0.0, 23.5 - at.hour - at.minute / 60)
    return 1 + roll(article["id"], "hour") % 22


class Web:
    def __init__(self, data: Path, day: date, pace: str, port: int, now: datetime) -> None:
        self.pace, self.port, self.now = pace, port, now.astimezone(UTC).replace(microsecond=0)
        corpus = rows(data / corpus_of(day.isoformat()) / "articles.jsonl.gz")
        self.hosts = {d: f"127.0.1.{n}" for n, d in enumerate(sorted({a["domain"] for a in corpus}), 1)}
        visible = [a for a in corpus if a["date"] <= day.isoformat()]
        if pace == "rough":
            visible += [self.reprint(a, n) for a in visible if roll(a["id"], "wire") < 10 for n in (1, 2)]
        self.articles = {a["id"]: a for a in visible}
        self.hits: list[str] = []
        self.index: dict[str, dict[str, int]] = defaultdict(dict)
        for a in visible:
            age = day - date.fromisoformat(a["date"])
            a["published"] = self.now - age - timedelta(hours=hours_before_midnight(a))
            a["url"] = f"http://{self.hosts[a['domain']]}:{port}/news/{a['id']}"
            for word, count in Counter(words(a["title"]) * 5 + words(a["text"])[:400]).items():
                self.index[word][a["id"]] = count

    def reprint(self, article: dict, n: int) -> dict:
        """The same copy at another outlet, cut short and under another headline, as wire stories run."""
        others = [d for d in self.hosts if d != article["domain"]]
        paragraphs = article["text"].split("\n")
        return article | {
            "id": f"{article['id']}-{n}",
            "domain": others[(roll(article["id"], "outlet") + n) % len(others)],
            "title": ("Update: ", "Report: ")[n - 1] + article["title"],
            "text": "\n".join(paragraphs[: max(3, len(paragraphs) * (9 - n) // 10)]),
        }

    async def wait(self, seconds: float) -> None:
        await asyncio.sleep(0 if self.pace == "instant" else seconds)

    async def find(self, query: str, window: str | None, news: bool) -> list[dict]:
        await self.wait(0.8)
        scores: Counter[str] = Counter()
        for word in set(words(query)):
            found = self.index.get(word, {})
            for key, count in found.items():
                scores[key] += math.log(len(self.articles) / len(found)) * count / (count + 1.5)
        if news:
            for key in scores:
                scores[key] *= 1 + 0.3 / (1 + (self.now - self.articles[key]["published"]).days)
        oldest = self.now - timedelta(days=DAYS.get(window or "", 9999))
        ranked = (self.articles[key] for key, _ in scores.most_common())
        return [a for a in ranked if a["published"] >= oldest]

    async def searxng(self, request: web.Request) -> web.Response:
        asked = request.query
        found = await self.find(
            asked.get("q", ""), asked.get("time_range"), asked.get("categories") == "news"
        )
        found = found[20 * (int(asked.get("pageno", 1)) - 1) :][:20]
        results = [
            {
                "url": a["url"],
                "title": a["title"],
                "content": a["text"][:200],
                "engine": "lab",
                "category": "news",
                "publishedDate": f"{a['published']:%Y-%m-%dT%H:%M:%S}"
                if roll(a["id"], "dated") < 70
                else None,
            }
            for a in found
        ]
        return web.json_response(
            {"query": request.query.get("q"), "results": results, "unresponsive_engines": []}
        )

    async def tavily(self, request: web.Request) -> web.Response:
        asked = await request.json()
        if not asked.get("query"):
            return web.json_response({"detail": {"error": "Query is missing."}}, status=400)
        found = await self.find(asked["query"], asked.get("time_range"), asked.get("topic") == "news")
        found = [a for a in found if f"{a['published']:%F}" >= (asked.get("start_date") or "")][
            : min(20, asked.get("max_results", 5))
        ]
        results = [
            {
                "url": a["url"],
                "title": a["title"],
                "content": a["text"][:400],
                "score": 1 / (n + 1),
                "published_date": format_datetime(a["published"], usegmt=True),
            }
            for n, a in enumerate(found)
        ]
        return web.json_response({"query": asked["query"], "results": results})

    async def article(self, request: web.Request) -> web.Response:
        a = self.articles.get(request.match_info["id"])
        if a is None:
            raise web.HTTPNotFound
        await self.wait(0.3 + 0.009 * roll(a["id"], "delay"))
        fate = roll(a["id"], "fate") if self.pace == "rough" else 99
        if fate < 8:
            raise web.HTTPForbidden
        if fate < 12:
            wall = "<title>Just a moment...</title><h1>Checking your browser</h1><p>Enable JavaScript and cookies to continue.</p>"
            return web.Response(text=wall, content_type="text/html")
        if fate < 17:
            await self.wait(20)
        return web.Response(text=page(a, a["published"]), content_type="text/html")

    async def feed(self, request: web.Request) -> web.Response:
        await self.wait(0.4)
        own = [a for a in self.articles.values() if a["url"].startswith(f"http://{request.host}/")]
        items = "".join(
            f"<item><title>{escape(a['title'])}</title><link>{a['url']}</link><guid>{a['url']}</guid>"
            f"<description>{escape(a['text'][:200])}</description><pubDate>{format_datetime(a['published'])}</pubDate></item>"
            for a in sorted(own, key=lambda a: a["published"], reverse=True)[:30]
        )
        name = own[0]["domain"] if own else request.host
        return web.Response(
            text=f'<rss version="2.0"><channel><title>{name}</title>{items}</channel></rss>',
            content_type="application/rss+xml",
        )

    async def home(self, _: web.Request) -> web.Response:
        link = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'
        return web.Response(
            text=f"<html><head><title>Front page</title>{link}</head><body></body></html>",
            content_type="text/html",
        )

    async def opml(self, _: web.Request) -> web.Response:
        feeds = "".join(
            f'<outline type="rss" text="{d}" xmlUrl="http://{h}:{self.port}/feed.xml"/>'
            for d, h in self.hosts.items()
        )
        return web.Response(
            text=f'<opml version="2.0"><head/><body>{feeds}</body></opml>', content_type="text/x-opml"
        )

    async def robots(self, _: web.Request) -> web.Response:
        await self.wait(0.15)
        return web.Response(text="User-agent: *\nDisallow: /section/\n")

    async def report_hits(self, _: web.Request) -> web.Response:
        hits, self.hits = self.hits[:-1], []
        return web.json_response(hits)

    async def serve(self) -> None:
        @web.middleware
        async def count(request: web.Request, handler):
            self.hits.append(str(request.url))
            return await handler(request)

        app = web.Application(middlewares=[count])
        app.add_routes(
            [
                web.get("/search", self.searxng),
                web.post("/search", self.tavily),
                web.get("/news/{id}", self.article),
                web.get("/feed.xml", self.feed),
                web.get("/feeds.opml", self.opml),
                web.get("/robots.txt", self.robots),
                web.get("/hits", self.report_hits),
                web.get("/", self.home),
            ]
        )
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        await runner.setup()
        for host in ["127.0.0.1", *self.hosts.values()]:
            await web.TCPSite(runner, host, self.port).start()
        print(
            f"ready: http://127.0.0.1:{self.port}, {len(self.articles)} articles, {len(self.hosts)} outlets",
            flush=True,
        )
        await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--day",
        type=date.fromisoformat,
        default=date(2020, 3, 12),
        help="the corpus day to serve as the last 24 hours",
    )
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds news/")
    parser.add_argument("--pace", choices=["instant", "calm", "rough"], default="calm")
    parser.add_argument("--port", type=int, default=8800)
    parser.add_argument(
        "--now", type=datetime.fromisoformat, default=datetime.now(UTC), help="when those 24 hours end"
    )
    args = parser.parse_args()
    asyncio.run(Web(args.data, args.day, args.pace, args.port, args.now).serve())
