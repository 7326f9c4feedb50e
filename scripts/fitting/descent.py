"""Fit the weights by softmax loss: each right answer should outscore all wrong ones."""

import numpy as np

from .examples import Example, Numbers, Positions, first_of_each_file

STEPS = 150
STEP_SIZE = 0.3
# It pulls each weight towards 0, so that a signal which is seldom seen can't take a large one.
DECAY = 3e-4
# A title repeats its report, so it counts for less.
TITLE_SHARE = 0.3


def pull(labels: list[Positions], rivals: Positions, scores: Numbers) -> Numbers:
    """The loss's slope for each hit's score. Each label's best hit stands against all `rivals`."""
    slopes = np.zeros(len(scores))
    for label in labels:
        if len(label) == 0:
            continue
        right = label[np.argmax(scores[label])]
        contest = np.append(rivals, right)
        odds = np.exp(scores[contest] - scores[contest].max())
        slopes[contest] += odds / odds.sum() / len(labels)
        slopes[right] -= 1 / len(labels)
    return slopes


def gradient(example: Example, weights: Numbers) -> Numbers:
    scores = example.scores(weights)
    files = first_of_each_file(example, np.argsort(-scores))
    right_files = example.files[np.concatenate(example.file_labels)]
    slopes = pull(example.file_labels, files[~np.isin(example.files[files], right_files)], scores)
    if example.function_labels:
        is_wrong = np.ones(len(scores), dtype=bool)
        is_wrong[np.concatenate(example.function_labels)] = False
        slopes += pull(example.function_labels, np.flatnonzero(is_wrong), scores)
    share = TITLE_SHARE if example.sort == "title" else 1.0
    blend = np.array([1 - example.length, example.length])
    return share * np.outer(blend, slopes @ example.signals)


def fit(examples: list[Example], least: Numbers, most: Numbers) -> Numbers:
    """The best weights between `least` and `most`, by Adam's method."""
    weights: Numbers = np.clip(np.zeros(least.shape), least, most)
    mean = np.zeros(least.shape)
    mean_square = np.zeros(least.shape)
    for step in range(1, STEPS + 1):
        gradients = [gradient(example, weights) for example in examples]
        slope = np.mean(gradients, axis=0) + DECAY * weights
        mean = 0.9 * mean + 0.1 * slope
        mean_square = 0.99 * mean_square + 0.01 * slope**2
        direction = (mean / (1 - 0.9**step)) / (np.sqrt(mean_square / (1 - 0.99**step)) + 1e-8)
        step_size = STEP_SIZE * (1 - step / STEPS)
        weights = np.clip(weights - step_size * direction, least, most)
    return weights
