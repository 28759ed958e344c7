"""Adam for a table of which a step reads few rows. It is torch's SparseAdam, in fewer passes."""

from typing import Any

import torch
from torch import nn
from torch.optim.adam import adam


class RowAdam(torch.optim.SparseAdam):
    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for table in group["params"]:
                if table.grad is not None:
                    self._update(table, table.grad.coalesce(), group)

    def _update(self, table: nn.Parameter, gradient: torch.Tensor, group: dict[str, Any]) -> None:
        state, rows = self.state[table], gradient.indices()[0]
        if not state:
            state.update(
                step=0, exp_avg=torch.zeros_like(table), exp_avg_sq=torch.zeros_like(table)
            )
        wholes = table, state["exp_avg"], state["exp_avg_sq"]
        weights, means, squares = parts = [whole.index_select(0, rows) for whole in wholes]
        step = torch.tensor(float(state["step"]), device=table.device)
        (beta1, beta2), rate, eps = group["betas"], group["lr"], group["eps"]
        adam(
            [weights], [gradient.values()], [means], [squares], [], [step],
            fused=True, amsgrad=False, beta1=beta1, beta2=beta2, lr=rate, weight_decay=0, eps=eps,
            maximize=False,
        )  # fmt: skip
        state["step"] += 1
        for whole, part in zip(wholes, parts, strict=True):
            whole.index_copy_(0, rows, part)
