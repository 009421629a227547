"""The losses that the anomaly weights are fitted by, and the descent on them."""

from collections import Counter

import numpy as np
from anomaly_model import FEATURES, MEAN_SHARE, Sample, combined
from scipy import sparse
from scipy.special import expit, softmax

# Each loss takes the scores of a sample's rows, in which 1 is confident. It gives its gradient, and the measure that it stands for.
Loss = tuple[np.ndarray, float]
SOFT = 0.06


def precision_loss(sample: Sample, scores: np.ndarray) -> Loss:
    """Average precision."""
    own = np.flatnonzero((sample.label >= 0) & ~sample.is_peak)
    ahead = scores[None, :] - scores[own, None]
    above, true = expit(ahead / (SOFT / 2)), sample.stands_for * (sample.label >= 0)
    hits, flagged = above @ true, above @ sample.stands_for
    pull = -(true / flagged[:, None] - (hits / flagged**2)[:, None] * sample.stands_for) * above * (1 - above) / (SOFT / 2) / len(own)
    gradient = pull.sum(0)
    gradient[own] -= pull.sum(1)
    return gradient, float(np.mean((ahead >= 0) @ true / ((ahead >= 0) @ sample.stands_for)))


def first_loss(sample: Sample, scores: np.ndarray) -> Loss:
    """The highest row lies in a label."""
    shares, true = softmax(scores / SOFT), sample.label >= 0
    right = shares[true].sum()
    return -shares * (true - right) / (right + 0.05) / SOFT, float(true[scores.argmax()])


def event_loss(sample: Sample, scores: np.ndarray) -> Loss:
    """F1 of the confident peaks."""
    sure = expit((scores - 1) / SOFT)
    best = np.array([np.where(sample.label == k, scores, -9).argmax() for k in np.unique(sample.label[sample.is_peak]) if k >= 0])
    false, each = sample.is_peak & (sample.label < 0), len(sample.case.labels) / len(best)
    hits = each * sure[best].sum()
    total = hits + sure[false].sum() + len(sample.case.labels)
    gradient = false * 2 * hits / total**2
    gradient[best] = -2 * each * (total - hits) / total**2
    return gradient * sure * (1 - sure) / SOFT, 2 * hits / total


def quiet_loss(sample: Sample, scores: np.ndarray) -> Loss:
    """No row is confident. A recording's opening may hold anything, so one that is far above counts no further."""
    gradient, sure = np.zeros(len(scores)), expit((scores.max() - 0.95) / SOFT)
    gradient[scores.argmax()] = sure * (1 if sample.case.group == "plain" else 1 - sure) / SOFT
    return gradient, float(scores.max() < 1)


def loud_loss(sample: Sample, scores: np.ndarray) -> Loss:
    """Every fault is confident."""
    true = sample.label >= 0
    return -expit((1.1 - scores) / SOFT) * true / true.sum() / SOFT, float(scores[true].min() >= 1)


# Each group of cases, its losses, and their weights.
LOSSES = {
    "tsb-u": [(precision_loss, 9), (event_loss, 1.5)],
    "tsb-m": [(precision_loss, 4), (event_loss, 0.5)],
    "ucr": [(first_loss, 6)],
    "spoilt": [(first_loss, 3)],
    "nab": [(first_loss, 0.6)],
    "slight": [(first_loss, 0.3), (event_loss, 0.3)],
    "opening": [(quiet_loss, 0.4)],
    "untidy": [(quiet_loss, 0.6)],
    "plain": [(quiet_loss, 10)],
    "gross": [(loud_loss, 6)],
    "dented": [(loud_loss, 3)],
}
TOLD_SHARE = 0.5  # Of those, for the cases that are told their normal rows.
# How hard the weights are drawn toward each other, and the slopes and the lengths' toward 0: of the bulk, and of the leads.
STIFFNESS = 0.006 * np.repeat([[1, 2, 0.5, 1], [2, 4, 4, 20]], [len(FEATURES)] * 3 + [10], axis=1)


class Problem:
    def __init__(self, samples: list[Sample]) -> None:
        self.samples = samples
        self.parts = [sparse.block_diag([each.parts[part] for each in samples], "csr") for part in (0, 1)]
        self.design = sparse.vstack([each.design for each in samples], "csr")
        self.sizes = Counter(each.case.title for each in samples)

    def sums(self, parameters: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each curve's weights, and each row's bulk, its lead, and both in one."""
        weights = np.exp(self.design @ parameters.T.astype("f4")).T
        bulk, lead = np.log1p(self.parts[0] @ weights[0]) + 1e-3, self.parts[1] @ weights[1]
        return weights, bulk, lead, (bulk**4 + lead**4) ** 0.25

    def evaluate(self, parameters: np.ndarray, threshold: float) -> tuple[np.ndarray, float, dict[str, list[float]]]:
        """The gradient by the parameters and by the threshold's logarithm, and each loss's measures."""
        weights, bulk, lead, both = self.sums(parameters)
        scores = np.stack([bulk, both]) / threshold  # Of rows, and of entries.
        pull, measures, first = np.zeros_like(scores), {}, 0
        for sample in self.samples:
            end, group = first + sample.parts[0].shape[0], sample.case.group
            for loss, weight in LOSSES[group]:
                kind = int(loss is not precision_loss)
                own = scores[kind, first:end].reshape(len(sample.columns), -1)
                gradient, measure = loss(sample, (own[0] if len(own) == 1 else combined(own, sample.columns)).astype(float))
                measures.setdefault(f"{sample.case.title} {loss.__name__[:-5]}", []).append(measure)
                leads = np.arange(len(own))[:, None] == (own * sample.columns[:, None]).argmax(0)
                shares = sample.columns[:, None] * ((1 - MEAN_SHARE) * leads + MEAN_SHARE / sample.columns.sum())
                pull[kind, first:end] += (gradient * weight * (TOLD_SHARE if sample.case.normal else 1) / self.sizes[sample.case.title] * shares).ravel()
            first = end
        pulls = ((pull[0] + pull[1] * (bulk / both) ** 3) / np.exp(bulk), pull[1] * (lead / both) ** 3)
        by_part = [self.design.T @ (weights[part] * (self.parts[part].T @ each.astype("f4"))) for part, each in enumerate(pulls)]
        return np.array(by_part) / threshold, -float((pull * scores).sum()), measures

    def fit(self, start: np.ndarray, threshold: float, steps: int = 120) -> tuple[np.ndarray, float]:
        """By Adam."""
        state = np.r_[start.ravel(), np.log(threshold)]
        mean, square = np.zeros((2, len(state)))
        for step in range(1, steps + 1):
            parameters = state[:-1].reshape(2, -1)
            gradient, by_threshold, _ = self.evaluate(parameters, np.exp(state[-1]))
            spread = parameters.copy()
            for own in np.split(spread[:, : 3 * len(FEATURES)], 3, 1)[::2]:
                own -= own.mean(1, keepdims=True)
            whole = np.r_[(gradient + STIFFNESS * spread).ravel(), by_threshold]
            mean, square = 0.8 * mean + 0.2 * whole, 0.98 * square + 0.02 * whole**2
            move = 0.15 * (1.05 - step / steps) * mean / (1 - 0.8**step) / (np.sqrt(square / (1 - 0.98**step)) + 1e-4)
            state -= move * np.r_[np.ones(len(state) - 1), 0.2]
        return state[:-1].reshape(2, -1), float(np.exp(state[-1]))
