"""Choose a topic for a learner: what they have got wrong, and then what they have not tried."""

from collections import Counter
from pathlib import Path

from mrcourse import paths
from mrcourse.practice.topics import BY_LESSON, TOPICS
from mrcourse.study import practice_results, progress, scores
from mrcourse.study.location import route
from mrcourse.study.practice_results import PracticeResult

Reasons = dict[str, str]  # by topic


def choose(root: Path, turn: int) -> tuple[str, str]:
    """Return a topic and the reason for it. Topics with an equal claim take turns."""
    results, reached = practice_results.results(root), _reached(root)
    reasons = (
        _failed_tasks(root, results) | _failed_practice(results)
        or _not_tried(reached, results)
        or _least_practised(reached, results)
    )
    return list(reasons.items())[turn % len(reasons)]


def _failed_tasks(root: Path, results: list[PracticeResult]) -> Reasons:
    """Find the topics of failed tasks that no solved problem has followed."""
    solved_at = {result.topic: result.time for result in results if result.is_solved}
    reasons = {}
    for source in paths.exercise_sources():
        topic = BY_LESSON.get(int(paths.lesson_before(source)))
        wrong, when = scores.mistakes(root, source.stem)
        if topic and wrong and when > solved_at.get(topic.name, 0):
            reasons[topic.name] = f"your last check of {source.stem} found a mistake"
    return reasons


def _failed_practice(results: list[PracticeResult]) -> Reasons:
    latest = {r.topic: r for r in results if r.topic in TOPICS and (r.is_solved or r.is_wrong)}
    return {
        topic: f"your last problem on it, {result.name}, still fails a test"
        for topic, result in latest.items()
        if result.is_wrong
    }


def _not_tried(reached: dict[str, int], results: list[PracticeResult]) -> Reasons:
    tried = {result.topic for result in results}
    return {
        topic: f"it goes with lesson {lesson:02}, and you have not tried it yet"
        for topic, lesson in reached.items()
        if topic not in tried
    }


def _least_practised(reached: dict[str, int], results: list[PracticeResult]) -> Reasons:
    solved = Counter(result.topic for result in results if result.is_solved)
    fewest = min(solved[topic] for topic in reached)
    reason = "you have tried every topic of your lessons so far, and solved the fewest on this one"
    return {topic: reason for topic in reached if solved[topic] == fewest}


def _reached(root: Path) -> dict[str, int]:
    """Map each topic to a lesson of it that they have begun, or whose assignment they have."""
    follows = {source.stem: paths.lesson_before(source) for source in paths.exercise_sources()}
    begun = (step.name for step in progress.steps(root, route()) if step.is_begun)
    lessons = {int(follows.get(name, name[:2])) for name in begun} & set(BY_LESSON)
    return {BY_LESSON[lesson].name: lesson for lesson in sorted(lessons or {0}, reverse=True)}
