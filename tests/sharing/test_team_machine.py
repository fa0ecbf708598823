"""Three clones work at random, with real hooks and with workers that nobody waits for.

    DEVMEM_TEST_STEPS=10000 pytest -n0 -s tests/sharing/test_team_machine.py -k random

Each episode has a new team and a seed of its own; DEVMEM_TEST_SEED sets the first. A seed fixes
the steps but not the workers' timing, so a failure lists the steps and keeps the repositories.
"""

import itertools
import json
import os
import re
import shutil
import sys
import time
from collections import Counter
from contextlib import ExitStack, suppress

import psutil
import pytest
from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.sharing.team import Team, note_blobs
from tests.support.git_server import GitServer
from tests.support.repo import NOTES, wait_for_workers, workers

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")

STEPS = int(os.environ.get("DEVMEM_TEST_STEPS", 25))
FIRST_SEED = int(os.environ.get("DEVMEM_TEST_SEED", 1))
EPISODE_STEPS = 125
NAMES = ("first", "second", "third")
WORD = re.compile(r"zq\d{5}x")
FINDING = re.compile(r"zq\d{5}x\.py:2|`eval`")
BASE = "origin/main"


class Play:
    """What people do, and what they may expect after it. Of devmem it knows only the commands.

    Each clone has `main`, which all push to, a `topic` that it forces, and a `private` branch.
    Commits only add files, so nothing conflicts. A step makes what it needs, so none is idle.
    """

    def __init__(self, team):
        self.team, self.remote = team, team.remote
        self.remote.git("config", "receive.advertisePushOptions", "true")
        self.remote.git("config", "receive.autogc", "false")  # it must keep all that it was sent
        team.hook("pre-receive", '[ "${GIT_PUSH_OPTION_0:-}" != refuse ]')
        self.clones = {name: team.clone(name, install=None) for name in NAMES}
        for clone in self.clones.values():
            clone.git("branch", "topic")
            clone.git("branch", "private")
            clone.devmem("install")
        self.branch = dict.fromkeys(NAMES, "main")
        self.words = (f"zq{number:05}x" for number in itertools.count())
        self.maker, self.prompts = {}, {}  # by commit
        self.picked = set()
        self.pushed_commits, self.pushed_words = {team.start}, set()
        self.inspected, self.notes_tip = set(), ""
        self.tally = Counter()

    def commit(self, name):
        self._add_file(name)
        self.clones[name].git("commit", "-qm", f"Add {next(self.words)}")
        self._made(name, self.clones[name].head(), ())

    def switch(self, name, branch):
        self.clones[name].git("checkout", "-q", branch)
        self.branch[name] = branch

    def record(self, name, back):
        """Pushed commits too, whose builds then get a later revision."""
        recent = self.clones[name].git("rev-list", "-6", "HEAD").split()
        own = [each for each in recent if self.maker.get(each) == name] or [*self._ahead(name, 1)]
        commit, prompt = own[back % len(own)], next(self.words).replace("zq", "wish")
        self.clones[name].devmem("record", "-p", prompt, commit)
        self.prompts[commit] = {prompt}

    def amend(self, name, what):
        clone, old = self.clones[name], [*self._ahead(name, 1)][-1]
        if what != "message":
            clone.git("read-tree", "-u", "--reset", "HEAD~")
            self._add_file(name)
        message = "--no-edit" if what == "diff" else f"--message=Add {next(self.words)}"
        clone.git("commit", "-q", "--amend", message)
        self._made(name, clone.head(), [old])

    def rebase(self, name, reorder):
        before = self._ahead(name, 2 if reorder else 1)
        if reorder:
            *_, older, newer = before
            self._rebase_by_hand(name, [f"pick {newer}", f"pick {older}"])
        else:
            self.clones[name].git("fetch", "-q")
            self.clones[name].git("rebase", "-q", BASE)
        self._follow(name, before)

    def squash(self, name, verbs):
        kept, *folded = [*self._ahead(name, len(verbs) + 1)][-len(verbs) - 1 :]
        self._rebase_by_hand(
            name, [f"pick {kept}", *map(" ".join, zip(verbs, folded, strict=True))]
        )
        self._made(name, self.clones[name].head(), [kept, *folded])

    def cherry_pick(self, name, onto):
        clone = self.clones[name]
        # Each only once, so that a subject names one commit of a branch.
        log = clone.git("log", "-1", "--format=%H %s", f"{BASE}..private")
        if not log or log[-8:] in self.picked:
            self.switch(name, "private")
            self.commit(name)
            log = clone.git("log", "-1", "--format=%H %s")
        origin = log.split()[0]
        self.picked.add(log[-8:])
        self.switch(name, onto)
        if clone.run("git", "cherry-pick", origin, status=None).returncode:
            clone.git("cherry-pick", "--skip")  # its files came by an earlier pick
        else:
            self._made(name, clone.head(), [origin])

    def pull(self, name):
        before = self._ahead(name)
        self.clones[name].git("pull", "-q", "--rebase", "origin", "main")
        self._follow(name, before)

    def push(self, name):
        clone = self.clones[name]
        if self.branch[name] == "private":
            self.switch(name, "main")
        self._ahead(name, 1)
        if self.branch[name] == "topic":
            clone.push("origin", f"+topic:{name}-topic")
        elif clone.push("origin", "main", status=None).returncode:  # a teammate was faster
            self.pull(name)
            clone.push("origin", "main")
        news = (clone.head(), "--not", *self.pushed_commits)
        self.pushed_words.update(WORD.findall(self.remote.git("log", "--patch", *news)))
        self.pushed_commits.update(self.remote.git("rev-list", *news).split())

    def refused_push(self, name):
        self._ahead(name, 1)
        done = self.clones[name].push("-o", "refuse", "origin", "HEAD:refs/heads/no", status=1)
        assert "pre-receive hook declined" in done.stderr

    def dry_run(self, name):
        self._ahead(name, 1)
        self.clones[name].push("--dry-run", "origin", "HEAD:refs/heads/dry")

    def kill_worker(self, name, after, delay):
        getattr(self, after)(name)
        time.sleep(delay)
        for process in workers(self.clones[name].path):
            with suppress(psutil.NoSuchProcess):
                process.kill()
                self.tally["(workers killed)"] += 1

    def sync(self, name):
        self.clones[name].devmem("sync")

    def wait(self, name):
        self.clones[name].devmem("wait")
        self.check_builds(name, self._own(name, self.clones[name]))
        unshared = self._own(name, self.remote) - note_blobs(self.remote).keys()
        assert not unshared, f"{name} waited, and the remote still lacks builds of {unshared}"

    def finish(self):
        for name in NAMES:
            self.wait(name)
        # The last one to sync has nothing to learn from a second round.
        for name in NAMES + NAMES[:-1]:
            self.sync(name)
        shared, theirs = self.remote.git("rev-list", "--branches").split(), note_blobs(self.remote)
        for name, clone in self.clones.items():
            ours = note_blobs(clone)
            differing = [each for each in shared if ours.get(each) != theirs.get(each)]
            assert not differing, f"{name} disagrees with the remote on {differing}"
            self.check_builds(name, self._own(name, clone) | self.maker.keys() & shared)
            assert clone.json("status")["errors"] == {}
        wait_for_workers(self.team.folder)
        self.check_remote()
        self.tally["(commits made)"] += len(self.maker)
        self.tally["(notes published)"] += len(theirs)

    def check_builds(self, name, commits):
        clone, blobs = self.clones[name], note_blobs(self.clones[name])
        assert commits <= blobs.keys(), f"{name} lost the builds of {commits - blobs.keys()}"
        subjects = subjects_of(self.remote, "--branches") | subjects_of(clone, "--branches")
        listing = "\n".join(blobs[each] for each in commits)
        notes = clone.git("cat-file", "--batch=\x01", input=listing).split("\x01")[1:]
        for commit, note in zip(commits, notes, strict=True):
            assert note.count("<!-- devmem\n") == note.count("\n## Original Prompt\n") == 1, note
            data = json.loads(note.split("<!-- devmem\n")[1].split("\n-->")[0])
            assert (data["commit"], data["title"]) == (commit, subjects[commit])
            lost = self.prompts[commit] - set(data.get("prompt", "").split())
            assert not lost, f"in {name}, the build of {commit} lost the prompts {lost}"

    def check_remote(self):
        """Reads only what is new, so it can run after every step."""
        git = self.remote.git
        tip = git("for-each-ref", "--format=%(objectname)", NOTES)
        if tip != self.notes_tip:
            assert tip, "the remote's notes ref was deleted"
            assert not self.team.notes_ref_was_forced(), "the remote's notes ref was forced"
            strays = note_blobs(self.remote).keys() - self.pushed_commits
            assert not strays, f"the remote has notes of commits that it never had: {strays}"
            self.notes_tip = tip
        listed = git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split()
        if new := set(listed) - self.inspected:
            text = git("cat-file", "--batch", input="\n".join(new))
            assert not FINDING.search(text), "overlay text is on the remote"
            leaked = set(WORD.findall(text)) - self.pushed_words
            assert not leaked, f"the remote holds words that were never pushed: {leaked}"
            self.inspected |= new

    def _add_file(self, name):
        word = next(self.words)
        self.clones[name].write({f"{word}.py": f"def {word}(text):\n    return eval(text)\n"})
        self.clones[name].git("add", f"{word}.py")

    def _made(self, name, commit, sources):
        self.maker[commit] = name
        self.prompts[commit] = set().union(*(self.prompts[each] for each in sources))

    def _own(self, name, repo):
        commits = repo.git("rev-list", "--branches").split()
        return {each for each in commits if self.maker.get(each) == name}

    def _ahead(self, name, at_least=0):
        """Subjects by commit, oldest first, of what the branch adds to the remote's main."""
        subjects = subjects_of(self.clones[name], f"{BASE}..")
        if len(subjects) >= at_least:
            return subjects
        self.commit(name)
        return self._ahead(name, at_least)

    def _follow(self, name, before):
        by_subject = {subject: commit for commit, subject in before.items()}
        for commit, subject in self._ahead(name).items():
            self._made(name, commit, [by_subject[subject]])

    def _rebase_by_hand(self, name, todo):
        editor = "sequence.editor=printf '%s\\n' " + " ".join(map(repr, todo)) + " >"
        options = ("-c", editor, "-c", "core.editor=true")
        self.clones[name].git(*options, "rebase", "-qi", f"HEAD~{len(todo)}")


def subjects_of(repo, commits):
    log = repo.git("log", "--reverse", "--format=%H %s", commits)
    return dict(line.split(" ", 1) for line in log.splitlines())


def step(action, **arguments):
    def run(self, **chosen):
        self.steps.append((action, chosen))
        if self.play:
            getattr(self.play, action)(**chosen)

    run.__name__ = action
    return rule(name=st.sampled_from(NAMES), **arguments)(run)


def one_of(*values):
    return st.sampled_from(values)


class TeamMachine(RuleBasedStateMachine):
    def __init__(self, play, steps):
        super().__init__()
        self.play, self.steps = play, steps

    commit = step("commit")
    switch = step("switch", branch=one_of("main", "topic", "private"))
    record = step("record", back=one_of(0, 0, 1, 2))
    amend = step("amend", what=one_of("message", "diff", "both"))
    rebase = step("rebase", reorder=st.booleans())
    squash = step("squash", verbs=st.lists(one_of("squash", "fixup"), min_size=1, max_size=2))
    cherry_pick = step("cherry_pick", onto=one_of("main", "topic"))
    pull = step("pull")
    push = step("push")
    push_more_often = step("push")  # or most episodes would publish little
    refused_push = step("refused_push")
    dry_run = step("dry_run")
    kill_worker = step(
        "kill_worker",
        after=one_of("commit", "push", "pull"),
        delay=one_of(*(number / 50 for number in range(25))),
    )
    sync = step("sync")
    wait = step("wait")

    @invariant()
    def the_remote_holds_nothing_private_and_only_moves_forward(self):
        if self.play:
            self.play.check_remote()


def run_machine(number, length, play, steps):
    """Adds the steps to `steps` as they are taken. With no `play` it only chooses them."""
    # Hypothesis opens with its simplest run, one rule over and over, and repeats a run that has
    # failed. Neither is worth a real team.
    runs, failures = iter([(None, []), (play, steps)]), []

    class Machine(TeamMachine):
        def __init__(self):
            super().__init__(*next(runs, (None, [])))

        def teardown(self):
            failures.extend(filter(None, [self.play and sys.exception()]))

    options = settings(
        max_examples=2,
        stateful_step_count=length,
        phases=[Phase.generate],
        deadline=None,
        database=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    try:
        run_state_machine_as_test(seed(number)(Machine), settings=options)
    except Exception:
        if not failures:
            raise
    if failures:  # itself, not a complaint that it did not happen again
        raise failures[0]


def is_varied(number, length):
    """Hypothesis leaves a random share of the rules out of each run, at times nearly all."""
    run_machine(number, length, None, steps := [])
    return len({action for action, _ in steps}) > min(7, length // 3)


def run_episode(play, number, length):
    steps = []
    try:
        run_machine(number, length, play, steps)
        play.finish()
    except Exception as error:
        lines = (f"play.{action}(**{chosen})" for action, chosen in steps)
        error.add_note("\n".join([f"Seed {number}, in {play.team.folder}:", *lines]))
        raise
    return steps


def test_random_teamwork_loses_no_build_and_leaks_nothing(tmp_path):
    taken, tally, start = Counter(), Counter(), time.monotonic()
    for number in itertools.count(FIRST_SEED):
        folder, length = tmp_path / str(number), min(EPISODE_STEPS, STEPS - taken.total())
        if not is_varied(number, length):
            continue
        with ExitStack() as stack:
            server = stack.enter_context(GitServer(folder)) if number % 5 == 0 else None
            stack.callback(wait_for_workers, folder)
            play = Play(Team(folder, server))
            taken.update(action for action, _ in run_episode(play, number, length))
        shutil.rmtree(folder)
        tally += play.tally
        print(
            f"seed {number}: {taken.total()} steps in {time.monotonic() - start:.0f} s", flush=True
        )
        if taken.total() >= STEPS:
            break
    for action, count in sorted(taken.items()) + sorted(tally.items()):
        print(f"{count:6} {action}")


def test_one_step_of_every_kind_loses_no_build_and_leaks_nothing(team):
    """A short random run may leave any of them out."""
    play = Play(team)
    for action, *arguments in (
        (play.switch, "first", "private"),
        (play.record, "first", 0),
        (play.cherry_pick, "first", "main"),
        (play.record, "second", 0),
        (play.amend, "second", "both"),
        (play.commit, "second"),
        (play.record, "second", 0),
        (play.squash, "second", ["fixup"]),
        (play.refused_push, "third"),
        (play.dry_run, "third"),
        (play.amend, "third", "diff"),
        (play.push, "first"),
        (play.kill_worker, "second", "push", 0.1),
        (play.rebase, "third", True),
        (play.pull, "third"),
        (play.push, "third"),
        (play.wait, "first"),
        (play.record, "first", 0),
    ):
        action(*arguments)
        play.check_remote()
    play.finish()

    assert len(note_blobs(team.remote)) == 4
    # Or the search for overlay text could never find any.
    assert FINDING.search(play.clones["third"].json("show", "HEAD")["markdown"])
