"""--changed-since, in a repository of git."""

import os
import re

from project import CALLER, LAUNCHER, SYNC, ProjectTest, caller, fixed

ODD = 'b "é" *.cu'


class ChangesTest(ProjectTest):
    def git(self, *arguments):
        self.execute(0, "git", "-c", "user.name=Test", "-c",
                     "user.email=test@example.org", *arguments,
                     env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull})

    def commit(self):
        self.git("add", ".")
        self.git("commit", "-m", "Change")

    def setUp(self):
        super().setUp()
        self.write(".gitignore", "/build\n")
        self.project({"a.cu": caller("a"), ODD: fixed(caller("b")),
                      "launch.cu": LAUNCHER})
        self.git("init", "--initial-branch=base")
        self.commit()
        self.git("checkout", "-b", "topic")

    def reported(self, status, *arguments):
        self.result = self.check(status, "--changed-since=base", *arguments)
        return re.findall(r"project/(.*):\d+:\d+: warning", self.result.stdout)

    def test_only_the_new_wait_is_reported_and_fixed(self):
        self.assertEqual(self.reported(0), [])
        self.write(ODD, caller("b"))
        self.commit()
        self.assertEqual(self.reported(1, "--fix"), [ODD])
        self.assertIn("1 file checked", self.result.stderr)
        self.assertNotIn(SYNC, self.read(ODD))
        self.assertIn(SYNC, self.read("a.cu"))

    def test_new_file_outside_the_database_is_unseen_code(self):
        self.write("notes.txt", "")
        self.reported(0, "--whole-program")
        self.assertNotIn("is ignored", self.result.stderr)
        self.write("new.cu", "")
        self.reported(0, "--whole-program")
        self.assertRegex(self.result.stderr, "is ignored, as '.*/new.cu'")

    def test_only_a_changed_file_must_parse(self):
        self.write("a.cu", "int broken(")
        self.reported(2)
        self.commit()
        self.git("branch", "--force", "base")
        self.reported(0)

    def test_old_finding_in_a_changed_file_is_not(self):
        self.write("a.cu", "// One.\n// Two.\n" + caller("a"))
        self.assertEqual(self.reported(0), [])

    def test_change_at_a_note_counts(self):
        self.write("a.cu", caller("a").replace("int), cuda", "int),  cuda"))
        self.assertEqual(self.reported(1), ["a.cu"])

    def test_deletion_beside_the_call_counts(self):
        self.write("a.cu", caller("a").replace(SYNC, SYNC + "  // Gone.\n"))
        self.commit()
        self.git("branch", "--force", "base")
        self.write("a.cu", caller("a"))
        self.assertEqual(self.reported(1), ["a.cu"])

    def test_untracked_file_is_new_and_a_renamed_one_is_not(self):
        self.git("mv", "a.cu", "renamed.cu")
        self.write("new.cu", CALLER)
        self.database("renamed.cu", "new.cu", "launch.cu")
        self.assertEqual(self.reported(1), ["new.cu"])

    def test_later_work_on_the_base_is_no_change(self):
        self.git("checkout", "base")
        self.write("a.cu", fixed(caller("a")))
        self.commit()
        self.git("checkout", "topic")
        self.assertEqual(self.reported(0), [])

    def test_bad_revisions(self):
        for revision in ("absent", "--all", ""):
            self.assertRegex(
                self.check(2, f"--changed-since={revision}").stderr,
                f"--changed-since: .*object name ?{revision}")
        self.git("checkout", "--orphan", "unrelated")
        # With the same tree, in the same second, it would be the same commit.
        self.write("other.txt", "")
        self.commit()
        self.reported(2)
        self.assertIn("'base' shares no commit with HEAD", self.result.stderr)
