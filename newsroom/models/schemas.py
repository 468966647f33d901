"""Reads a model's JSON into a typed schema, forgiving how it is written but not what it holds."""

import json
import re
from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias, TypeVar

import json_repair
from pydantic import (
    BaseModel,
    BeforeValidator,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from newsroom.text import one_line

T = TypeVar("T")
S = TypeVar("S", bound="Schema")

MOST_CHARACTERS = 50_000


def _numbers(value: object) -> list[int]:
    found = map(int, re.findall(r"(?<![\d.-])\d{1,6}(?!\d)", json.dumps(value)))
    return list(dict.fromkeys(filter(None, found)))


def _line(value: object) -> object:
    """A label or a year often comes as a number."""
    return one_line(str(value)) if type(value) in (str, int, float) else value


Numbers: TypeAlias = Annotated[list[int], BeforeValidator(_numbers)]
"""Whole numbers from 1, whether written as [1, 2], "1 and 2" or 1."""
Number: TypeAlias = Annotated[int | None, BeforeValidator(lambda value: next(iter(_numbers(value)), None))]
Phrase: TypeAlias = Annotated[str, BeforeValidator(_line)]


class Schema(BaseModel):
    """Every field has a default, which stands in for a value of the wrong kind."""

    @model_validator(mode="before")
    @classmethod
    def _lower_case_keys(cls, given: object) -> object:
        return {str(key).lower(): value for key, value in given.items()} if isinstance(given, dict) else given

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_default(cls, value: object, validate: ValidatorFunctionWrapHandler, field: ValidationInfo) -> Any:
        try:
            return validate(value)
        except ValidationError:
            return cls.model_fields[str(field.field_name)].get_default(call_default_factory=True)


def read_reply(reply: str, schema: type[S]) -> S | None:
    """The first JSON object that is empty or has one of the schema's fields. None if there is no such."""
    try:
        found = json_repair.loads(reply[max(0, reply.find("{")) :][:MOST_CHARACTERS])
    except (RecursionError, ValueError):
        return None
    for candidate in found if isinstance(found, list) else [found]:
        if isinstance(candidate, dict) and (
            not candidate or schema.model_fields.keys() & {str(key).lower() for key in candidate}
        ):
            return schema.model_validate(candidate)
    return None


def picked(items: Sequence[T], numbers: Sequence[int]) -> list[T]:
    """The items that a model named by their numbers, from 1. A number past the end names none."""
    return [items[number - 1] for number in numbers if number <= len(items)]


def numbers_in(reply: str) -> list[int]:
    return _numbers(reply.replace("\n", " "))
