"""Finds the commit that a GitHub event's change starts from, and fetches what the clone lacks."""

from __future__ import annotations

from programs import CannotCheck, Json, commit_named, git

FULL_HISTORY = "check out with `fetch-depth: 0`"


def fetch(*arguments: str) -> None:
    options = ["--quiet", "--no-tags", "--no-recurse-submodules"]
    git("fetch", *options, *arguments, variables={"GIT_TERMINAL_PROMPT": "0"})


def complete_history(head: str) -> None:
    """A checkout has one commit by default, and drift needs them all."""
    if git("rev-parse", "--is-shallow-repository") == "true":
        fetch("--unshallow", "origin", head)


def find_base(name: str, event: Json, *, given: str, may_fetch: bool) -> str:
    """The commit to compare HEAD with, for the event called `name` or else as `given`."""
    if given:
        return fork_point(given, may_fetch)
    if "pull_request" in event:
        return base_of_pull_request(event["pull_request"], may_fetch)
    if "merge_group" in event:
        return fork_point(event["merge_group"]["base_sha"], may_fetch)

    default_branch = event.get("repository", {}).get("default_branch")
    if name == "push":
        is_new = not event["before"].strip("0")
        is_default = event["ref"] == f"refs/heads/{default_branch}"
        if is_new and is_default:
            raise CannotCheck("this is the first push, so there is nothing to compare it with")
        # After a rebase, the commits since `before` would include those of other people.
        if is_default or not (is_new or event.get("forced")):
            return fork_point(event["before"], may_fetch)
    if not default_branch:
        raise CannotCheck(f"the event {name} names no change; set the input `base`")
    return fork_point(f"origin/{default_branch}", may_fetch)


def base_of_pull_request(pull_request: Json, may_fetch: bool) -> str:
    proposed = pull_request["head"]["sha"]
    if commit_named("HEAD") == proposed:
        return fork_point(pull_request["base"]["sha"], may_fetch)
    # GitHub merges into the branch as it is now, which may be ahead of the event's `base.sha`.
    parents = git("rev-parse", "HEAD^@").split()
    if len(parents) == 2 and parents[1] == proposed:
        return parents[0]
    if not parents:
        raise CannotCheck(f"the clone lacks the parents of HEAD; {FULL_HISTORY}")
    raise CannotCheck(
        "HEAD is neither the pull request's last commit nor its merge; "
        "use the event `pull_request`, or set the input `base`"
    )


def fork_point(revision: str, may_fetch: bool) -> str:
    """The commit at which HEAD left `revision`."""
    commit = commit_named(revision) or commit_named(f"origin/{revision}")
    if commit is None and may_fetch:
        fetch("--", "origin", revision.removeprefix("origin/"))
        commit = commit_named("FETCH_HEAD")
    if commit is None:
        raise CannotCheck(f"the clone lacks {revision}; {FULL_HISTORY}")
    try:
        return git("merge-base", commit, "HEAD")
    except CannotCheck as error:
        reason = f"{revision} and HEAD have no commit in common in this clone"
        raise CannotCheck(f"{reason}; {FULL_HISTORY}, or set the input `base`") from error
