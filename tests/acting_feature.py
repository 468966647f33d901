"""How a good model would answer the prompts of `feature`."""

import json
import re

from tests.acting import WOVEN, headline_for, passages_in, prose, role


def listed(prompt):
    return re.findall(r"^(\d+)\. (.*)", prompt, re.MULTILINE)


@role("feature_angles", "You lead the research for a long feature")
def plan_angles(prompt):
    angles = []
    for number, story in listed(prompt)[: int(re.search(r"at most (\d+) angles", prompt)[1])]:
        title = story.partition(": ")[0].split()
        keywords = sorted(title, key=len)[-3:]
        angles.append({"angle": " ".join(title[:6]), "query": " ".join(keywords), "stories": [int(number)]})
    return json.dumps({"angles": angles})


@role("feature_researcher", "You are a researcher for a long feature")
def pick_passages(prompt):
    return ", ".join(str(number) for number, _, _ in passages_in(prompt)) or "none"


@role("feature_outline", "You are outlining a long feature")
def outline(prompt):
    sections = [{"angles": [int(n)], "brief": angle.partition(" (")[0]} for n, angle in listed(prompt)]
    return json.dumps({"sections": sections})


@role("feature_section", "You are writing one section")
def write_section(prompt):
    words = int(re.search(r"Write about (\d+) words", prompt)[1])
    return f"{headline_for(prompt)}\n\n{prose(prompt, words)}"


@role("feature_edit", "You are editing the whole of a long feature")
def edit(prompt):
    opening = re.search(r"^1\.1 (.*)", prompt, re.MULTILINE)[1].replace(f" {WOVEN}", "")
    headline = " ".join(re.split(r'["“]', opening)[0].split()[:11]).rstrip(".,")
    order = [int(number) for number in re.findall(r"^Section (\d+) ", prompt, re.MULTILINE)]
    return json.dumps({"headline": headline, "order": order, "cut": [], "rewrite": [], "headings": []})


@role("feature_review", "You review long features")
def review(prompt):
    return json.dumps({"weak": []})


def chart_for(prompt):
    """It knows one kind of series: "640 pairs in 2021, 820 in 2022"."""
    passages, points, unit = passages_in(prompt), [], ""
    for number, _, text in passages:
        for value, thing, year in re.findall(r"(\d[\d,]*)( [a-z]+)? in (20\d\d)", text):
            unit = unit or thing.strip()
            points.append({"label": year, "value": int(value.replace(",", "")), "passage": number})
    if len(points) < 3:
        return {}
    title = re.search(rf"{unit}(?: [A-Za-z]+){{0,6}}", passages[0][2])
    return {"title": (title[0] if title else unit), "unit": unit, "kind": "line", "points": points}


@role("feature_chart", "You make the chart for a long feature")
def make_chart(prompt):
    return json.dumps(chart_for(prompt))
