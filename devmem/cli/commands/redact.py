"""Withdraw a commit's build, here and on every clone that syncs. It is never made again.

The builds of its earlier versions, its copies and the commits folded into it go too. The commit
itself does not change. Given the number of a draft, it discards that draft and its prompt.
"""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path
from textwrap import indent

from devmem.app.catch_up import catch_up
from devmem.app.drafts.listing import discard
from devmem.app.forgetting import refresh_every_work_tree
from devmem.app.showing import find_commit
from devmem.app.withdrawing import Withdrawal, plan_withdrawal, withdraw
from devmem.app.workspace import Workspace, open_workspace
from devmem.base.errors import DevmemError
from devmem.cli.output import print_json, require_consent, say
from devmem.git.notes_ref import NOTES_REF
from devmem.store.drafts import Draft

EXAMPLES = """\
  devmem redact HEAD~2 --dry-run
  devmem redact 9f2c1ab --yes && devmem sync"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("commit", metavar="COMMIT", help="a commit, or a build number")
    parser.add_argument("-y", "--yes", action="store_true", help="withdraw without asking")
    parser.add_argument("--dry-run", action="store_true", help="only say what would go")


def run(arguments: Namespace) -> None:
    workspace = open_workspace(Path.cwd())
    catch_up(workspace)
    commit = find_commit(workspace, arguments.commit)
    if commit is None:
        raise DevmemError(f"{arguments.commit!r} is not a commit or a build number.")
    if draft := workspace.drafts.find(commit):
        _discard(workspace, draft, arguments)
        return
    plan = plan_withdrawal(workspace, commit)
    what = f"the build of {commit[:7]}"
    if plan.related:
        what += f", and those of its other versions and folded commits ({_short(plan.related)})"
    if not (plan.is_done or arguments.dry_run):
        require_consent(arguments.yes, f"withdraw {what}, for good")
        withdraw(workspace, plan)
    if arguments.json:
        facts = {"commit": commit, "related": plan.related, "same_prompt": plan.same_prompt}
        print_json(facts | {"withdrawn": not arguments.dry_run, "purge": _purge_command(plan)})
        return
    verb = "Would withdraw" if arguments.dry_run else "Withdrew"
    say(f"The build of {commit[:7]} is withdrawn already." if plan.is_done else f"{verb} {what}.")
    _say_what_stays(plan, is_withdrawn=plan.is_done or not arguments.dry_run)


def _discard(workspace: Workspace, draft: Draft, arguments: Namespace) -> None:
    what = f"draft {int(arguments.commit):03} and its prompt"
    if draft.taken_by:
        raise DevmemError(
            f"That draft is part of {draft.taken_by[:7]} now. Name that commit instead."
        )
    if not arguments.dry_run:
        require_consent(arguments.yes, f"withdraw {what}, for good")
        discard(workspace, draft.id)
        refresh_every_work_tree(workspace)
    if arguments.json:
        print_json({"commit": None, "withdrawn": not arguments.dry_run})
    else:
        say(f"{'Would withdraw' if arguments.dry_run else 'Withdrew'} {what}.")


def _say_what_stays(plan: Withdrawal, *, is_withdrawn: bool) -> None:
    if plan.same_prompt:
        say(f"Its prompt is also in {_short(plan.same_prompt)}. Redact each to withdraw that too.")
    say("The commit keeps its message and its diff. If they hold a secret, replace the secret.")
    for name in plan.other_remotes:
        say(f"The build is on {name}. `devmem sync {name}` withdraws it there, if you may push.")
    if command := _purge_command(plan):
        say(
            "The build was published. Other clones drop it once you and they have synced, but its "
            f"text stays in the history of {NOTES_REF} on {plan.remote}, for anyone who can fetch. "
            "To purge that history and keep all other builds:\n"
        )
        say(indent(command, "    "))
        say("\nThe host keeps the old objects until it collects garbage, and so does each clone.")
    elif plan.remote:
        never = " Now it never will." if is_withdrawn else ""
        say(f"As of the last sync, {plan.remote} did not have the build.{never}")


def _purge_command(plan: Withdrawal) -> str | None:
    if not (plan.remote and plan.copy_of_remote):
        return None
    copy, remote = shlex.quote(plan.copy_of_remote), shlex.quote(plan.remote)
    # Joined by &&, since a push with no commit before its colon would delete the ref.
    return (
        "devmem sync &&\n"
        f"purged=$(git commit-tree -m Purge {copy}'^{{tree}}') &&\n"
        f'git push --force-with-lease={NOTES_REF}:{copy} {remote} "${{purged}}:{NOTES_REF}"'
    )


def _short(commits: list[str]) -> str:
    return ", ".join(commit[:7] for commit in commits)
