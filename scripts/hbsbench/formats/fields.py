"""The types of field that every stored format uses."""

from typing import Annotated

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
)

Text = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=2000, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$"
    ),
]
Count = Annotated[int, Field(ge=0, lt=2**53, strict=True)]
Positive = Annotated[int, Field(gt=0, lt=2**53, strict=True)]
Mean = Annotated[float, Field(ge=0, lt=2**53, strict=True, allow_inf_nan=False)]


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True
    )
