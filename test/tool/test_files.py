"""Files as people have them."""

import os

from project import PROGRAM, ProjectTest, fixed


class FilesTest(ProjectTest):
    def assert_fixes(self, name: str, before: bytes, after: bytes) -> None:
        """Both --fix and the patch of --diff must give `after`."""
        path = self.write(name, before)
        self.database(name)
        with (self.top / "patch").open("wb") as patch:
            self.check(1, "--diff", stdout=patch)
        self.execute(0, "git", "apply", self.top / "patch")
        self.assertEqual(path.read_bytes(), after)
        self.write(name, before)
        self.check(1, "--fix")
        self.assertEqual(path.read_bytes(), after)

    def assert_keeps(self, convert) -> None:
        self.assert_fixes("main.cu", convert(PROGRAM), convert(fixed(PROGRAM)))

    def test_crlf(self):
        self.assert_keeps(lambda text: text.replace("\n", "\r\n").encode())

    def test_byte_order_mark(self):
        self.assert_keeps(lambda text: text.encode("utf-8-sig"))

    def test_latin_1(self):
        self.assert_keeps(lambda text: text.replace(
            "launch(Data);", "launch(Data); // déjà").encode("latin-1"))

    def test_no_final_newline(self):
        self.assert_keeps(lambda text: text.rstrip().encode())

    def test_spaces_in_a_path(self):
        self.assert_fixes("my src/a b.cu", PROGRAM.encode(),
                          fixed(PROGRAM).encode())

    def test_accents_and_punctuation_in_a_path(self):
        self.root = self.root / "l'été: \"$x\", #1"
        self.assert_fixes("é {0}.cu", PROGRAM.encode(),
                          fixed(PROGRAM).encode())

    def test_percent_signs_in_a_path(self):
        self.root = self.root / "topic%2Fone"
        self.assert_fixes("100%.cu", PROGRAM.encode(), fixed(PROGRAM).encode())
        for option in ("export-fixes", "time-trace", "write-baseline"):
            self.check(0, f"--{option}={option}%s%0")
            self.assertTrue((self.root / f"{option}%s%0").exists())
        self.assertIn("'%s%n%0' does not", self.check(2, "%s%n%0").stderr)

    def test_percent_sign_in_the_temporary_directory(self):
        self.project({"main.cu": PROGRAM, "tmp%2F/kept": ""})
        self.check(1, "--fix",
                   env={**os.environ, "TMPDIR": str(self.root / "tmp%2F")})
        self.assertEqual(self.read("main.cu"), fixed(PROGRAM))
        self.assertEqual(os.listdir(self.root / "tmp%2F"), ["kept"])

    def test_link_to_a_file_stays_a_link(self):
        self.write("real/main.cu", PROGRAM)
        (self.root / "main.cu").symlink_to("real/main.cu")
        self.database("main.cu")
        self.check(1, "--fix")
        self.assertTrue((self.root / "main.cu").is_symlink())
        self.assertEqual(self.read("real/main.cu"), fixed(PROGRAM))

    def test_project_behind_a_link(self):
        (self.top / "link").symlink_to(self.root)
        self.root = self.top / "link"
        self.assert_fixes("main.cu", PROGRAM.encode(), fixed(PROGRAM).encode())
