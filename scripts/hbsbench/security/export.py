"""Writes a question's integer programs as LP or MPS files, for other solvers."""

from pathlib import Path

from ortools.linear_solver.python import model_builder
from ortools.sat.python import cp_model

from hbsbench.base import files
from hbsbench.security import models
from hbsbench.security.cells import Question


def _linear(program: cp_model.CpModel, unit: int) -> model_builder.Model:
    proto, model = program.proto, model_builder.Model()  # type: ignore[no-untyped-call]
    variables = [model.new_int_var(v.domain[0], v.domain[1], v.name) for v in proto.variables]

    def weighted(
        indices: list[int], factors: list[int], scale: int = 1
    ) -> model_builder.LinearExprT:
        terms = [variables[i] for i in indices]
        return model_builder.LinearExpr.weighted_sum(terms, [scale * n for n in factors])

    for number, constraint in enumerate(proto.constraints):
        row = constraint.linear
        low, high = row.domain
        model.add_linear_constraint(
            weighted(row.vars, row.coeffs),
            -float("inf") if low == cp_model.INT_MIN else low,
            float("inf") if high == cp_model.INT_MAX else high,
            f"row{number}",
        )
    model.minimize(weighted(proto.objective.vars, proto.objective.coeffs, unit))
    return model


def write(question: Question, folder: Path, form: str, *, bytewise: bool) -> list[Path]:
    """Writes a file for each case. The programs use no bounds from other cells."""
    written = []
    for start in models.starts(question):
        case = models.build(question, start, lambda _: None, bytewise=bytewise)
        model = _linear(case.formulation.program, models.unit(question))
        model.name = question.name + ("" if start is None else f"-k{start}")
        written.append(folder / f"{model.name}.{form}")
        text = model.export_to_lp_string() if form == "lp" else model.export_to_mps_string()
        files.write(written[-1], text)
    return written
