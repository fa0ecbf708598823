"""Make a draft of uncommitted work, or store builds for a commit or a range, whoever made them.

A draft covers what has changed since the last one, untracked files included. It stays in this
clone, and the commit that holds its work takes over its prompt. With a provider chosen, the model
then goes to work in the background, within max_calls.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.drafts.making import record_draft
from devmem.app.ranges import record_range
from devmem.app.workspace import Workspace, open_workspace
from devmem.base.errors import UsageError
from devmem.base.text import counted
from devmem.cli.output import print_json, print_warnings, progress, remark, say

EXAMPLES = """\
  devmem record -p "Add a login page"
  devmem record HEAD~20..
  devmem record --static v1.0..v2.0
  devmem record -p "Expire sessions after a day" HEAD"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "range", nargs="?", metavar="RANGE", help="one commit, or a range such as A..B"
    )
    parser.add_argument(
        "-p", "--prompt", default="", help="the Original Prompt; it goes in the note"
    )
    parser.add_argument("--static", action="store_true", help="do not ask the model")
    parser.add_argument("--force", action="store_true", help="make existing builds again")


def run(arguments: Namespace) -> None:
    workspace = open_workspace(Path.cwd())
    if arguments.range is None:
        _draft(workspace, arguments)
    else:
        _range(workspace, arguments)


def _draft(workspace: Workspace, arguments: Namespace) -> None:
    if arguments.force:
        raise UsageError("--force makes a commit's build again. Name that commit.")
    drafted = record_draft(workspace, "user", arguments.prompt, static=arguments.static)
    print_warnings(drafted.remarks)
    if arguments.json:
        facts = {"action": drafted.action, "number": drafted.number, "left_out": drafted.left_out}
        files = drafted.build.data.files if drafted.build else ()
        print_json(facts | {"files": [{"path": x.path, "status": x.status} for x in files]})
        return
    say(drafted.outcome + f" `devmem show {drafted.number}` shows it." * bool(drafted.build))
    if drafted.action == "clean" and arguments.prompt:
        remark('To give the last commit that prompt, run `devmem record -p "PROMPT" HEAD`.')
    if drafted.build and not workspace.place.installation.exists():
        remark("A commit takes over its prompt only if you run `devmem install` first.")
    if drafted.awaiting_model:
        say("The model will work on it. `devmem wait` returns when it is done.")


def _range(workspace: Workspace, arguments: Namespace) -> None:
    recorded = record_range(
        workspace,
        arguments.range,
        arguments.prompt,
        force=arguments.force,
        static=arguments.static,
        progress=progress,
    )
    if arguments.json:
        print_json({"builds": recorded})
        return
    written = [each for each in recorded if each.written]
    if len(written) == 1:
        say(f"Recorded {written[0].commit[:7]} as build {written[0].number:03}.")
    elif written:
        say(f"Recorded {len(written):,} builds. `devmem log` lists them.")
    elif not recorded:
        say(f"There are no commits in {arguments.range}.")
    for each in (each for each in written if each.replaced_prompt):
        say(f"That replaced the prompt of {each.commit[:7]}, which was: {each.replaced_prompt}")
    if withdrawn := sum(each.withdrawn for each in recorded):
        say(f"Passed over {counted(withdrawn, 'commit')} whose build was withdrawn for good.")
    if kept := len(recorded) - len(written) - withdrawn:
        say(f"{counted(kept, 'commit')} had a build already.")
    if waiting := sum(each.awaiting_model for each in recorded):
        say(f"The model will work on {waiting:,}. `devmem wait` returns when it is done.")
