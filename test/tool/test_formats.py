"""Findings as JSON and as SARIF, and what gsohc says of itself."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlparse

from project import (CALLER, CLANG_TIDY, LAUNCHER, MODULE, REPOSITORY, SYNC,
                     ProjectTest)

NAME = 'a b/é#"%.cu'
TEXT = CALLER.replace(SYNC, "  /* é */" + SYNC[1:]).replace("\n", "\r\n")


class FormatsTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.project({NAME: TEXT, "launch.cu": LAUNCHER})

    def report(self, status, form, *arguments, **options):
        return json.loads(self.gsohc(
            status, "check", "-p", self.root / "build", f"--format={form}",
            *arguments, **options).stdout)

    def test_json_has_the_finding_and_its_fix(self):
        finding, = self.report(1, "json", "--fix")["findings"]
        self.assertEqual(
            [finding[key] for key in ("file", "line", "column", "check")],
            [str(self.root / NAME), 7, 12, "cuda-redundant-sync"])
        self.assertEqual([note["line"] for note in finding["notes"]], [8])
        text = bytearray(TEXT.encode())
        for edit in reversed(finding["fix"]):
            start = edit["offset"]
            text[start:start + edit["length"]] = edit["text"].encode()
        self.assertEqual(text.decode(), self.read(NAME))
        self.assertNotEqual(self.read(NAME), TEXT)

    def test_sarif_has_the_finding_and_its_fix(self):
        run, = self.report(1, "sarif", "--fix")["runs"]
        result, = run["results"]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual(rule["id"], result["ruleId"])
        page = Path(unquote(urlparse(rule["helpUri"]).path)).read_text()
        self.assertEqual(rule["help"]["markdown"], page)
        self.assertEqual(rule["shortDescription"]["text"].split(),
                         page.split("\n\n")[1].split())
        self.assertEqual(run["originalUriBaseIds"]["SRCROOT"]["uri"],
                         self.root.as_uri() + "/")
        place = result["locations"][0]["physicalLocation"]
        self.assertRegex(place["artifactLocation"]["uri"], r"^[\w%/.]+$")
        self.assertEqual(unquote(place["artifactLocation"]["uri"]), NAME)
        self.assertEqual(place["region"], {"startLine": 7, "startColumn": 11,
                                           "endLine": 7, "endColumn": 35})
        related, = result["relatedLocations"]
        self.assertEqual(related["physicalLocation"]["region"]["startLine"], 8)
        self.assertIn("waits", related["message"]["text"])
        self.assertIn(f"[{related['message']['text']}]({related['id']})",
                      result["message"]["text"])

        def offset(region, end):
            before = TEXT.splitlines(keepends=True)[:region[end + "Line"] - 1]
            return len("".join(before)) + region[end + "Column"] - 1

        text = list(TEXT)
        change, = result["fixes"][0]["artifactChanges"]
        for edit in reversed(change["replacements"]):
            region = edit["deletedRegion"]
            text[offset(region, "start"):offset(region, "end")] = (
                edit["insertedContent"]["text"])
        self.assertEqual("".join(text), self.read(NAME))

        clean, = self.report(0, "sarif")["runs"]
        self.assertEqual(clean["results"], [])
        self.assertTrue(clean["invocations"][0]["executionSuccessful"])

    def test_fingerprints_are_distinct_and_survive_a_shift(self):
        def fingerprints(text):
            self.write(NAME, text)
            return [result["partialFingerprints"] for result in
                    self.report(1, "sarif")["runs"][0]["results"]]

        twice = CALLER.replace(SYNC, SYNC + "  launch(Data);\n" + SYNC)
        first, second = fingerprints(twice)
        self.assertNotEqual(first, second)
        self.assertEqual(fingerprints("\n\n" + twice.replace("  ", "\t")),
                         [first, second])

    def test_html_has_the_code_as_text_and_needs_no_other_file(self):
        comment = "// </pre><script>alert(1)</script> &amp; {0}"
        name = "<img src=x>.cu"
        self.write(name, CALLER.replace(SYNC, f"{SYNC[:-1]} {comment} é\n")
                   .encode("latin-1"))
        self.database(name, "launch.cu")
        tags, texts, parser = [], [], HTMLParser()
        parser.handle_starttag = lambda tag, attributes: tags.append(tag)
        parser.handle_data = lambda data: texts.append((tags[-1], data)
                                                       if tags else ("", ""))
        parser.feed(self.check(1, "--format=html").stdout)
        self.assertFalse({"script", "img", "link"} & set(tags))
        self.assertIn(("del", f"-{SYNC[:-1]} {comment} \ufffd"), texts)
        text = "".join(data for _, data in texts)
        for part in (f"{name}:7", "cuda-redundant-sync", f"{name}:8",
                     "1 blocking call without a fix", "bytes-may-differ"):
            self.assertIn(part, text)

    def test_sarif_names_outside_files_in_full(self):
        run, = self.report(1, "sarif", cwd=self.root / "build")["runs"]
        place = run["results"][0]["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"],
                         {"uri": (self.root / NAME).as_uri()})

    def test_file_that_does_not_parse_is_in_the_report(self):
        self.write("launch.cu", "int broken(\n")
        self.assertEqual(self.report(2, "json")["failures"],
                         [{"file": str(self.root / "launch.cu"),
                           "message": "it does not parse"}])
        invocation, = self.report(2, "sarif")["runs"][0]["invocations"]
        self.assertFalse(invocation["executionSuccessful"])
        self.assertEqual(len(invocation["toolExecutionNotifications"]), 1)

    def test_bad_formats(self):
        self.assertIn("'serif'; did you mean 'sarif'?",
                      self.check(2, "--format=serif").stderr)
        self.assertIn("both need standard output",
                      self.check(2, "--format=json", "--diff").stderr)

    def test_help_and_the_manual_have_the_same_options(self):
        commands = re.findall(r"^  (\w+) +- ", self.gsohc(0, "--help").stdout,
                              re.MULTILINE)
        shown = set()
        for command in commands:
            text = self.gsohc(0, command, "--help").stdout
            self.assertIn("EXIT STATUS", text)
            self.assertLessEqual(
                set(re.findall(r"^  gsohc (\w+)", text, re.M)), {command})
            shown.update(re.findall(r"^  (--?\w[\w-]*)",
                                    text.split("gsohc options")[1], re.M))
        manual = "".join((REPOSITORY / "docs" / page).read_text()
                         for page in ("gsohc.md", "profile.md", "try.md"))
        tables = re.findall(r"^\| Option \|.*?\n\n", manual, re.M | re.S)
        self.assertEqual(shown, set(re.findall(
            r"^\| `(--?\w[\w-]*)", "".join(tables), re.M)))

    def test_version_names_the_parts(self):
        text = self.gsohc(0, "--version").stdout
        self.assertRegex(text, r"^gsohc \d+\.\d+\.\d+\n +LLVM: +\d+\.")
        self.assertIn(f" {CLANG_TIDY}\n", text)
        self.assertIn(f" {MODULE.resolve()}\n", text)
