"""The installation, the Debian package and the CMake package."""

import re
import shutil
import unittest

from project import BUILD, NVCC, REPOSITORY, ProjectTest

FIND, FETCH = re.findall(r"(?s)```cmake\n(.*?)```",
                         (REPOSITORY / "docs/installing.md").read_text())


class InstallTest(ProjectTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(REPOSITORY / "examples/heat", self.root,
                        dirs_exist_ok=True)
        self.prefix = self.top.resolve() / "moved here"

    def install(self):
        self.execute(0, "cmake", "--install", BUILD, "--prefix", "../first")
        (self.top / "first").rename(self.prefix)

    def configure(self, lines, status=0):
        self.write("CMakeLists.txt", self.read("CMakeLists.txt") + lines)
        return self.execute(status, "cmake", "-B", "build", "-G", "Ninja",
                            f"-DCMAKE_CUDA_COMPILER={NVCC}",
                            f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def assert_fixes(self, prefix):
        self.configure("")
        gsohc = prefix / "bin/gsohc"
        self.assertIn(f" {prefix}/lib/libGSOHCTidy.so\n",
                      self.execute(0, gsohc, "--version").stdout)
        self.execute(1, gsohc, "check", "-p", "build", "--fix")
        self.assertNotIn("cudaDeviceSynchronize", self.read("src/main.cu"))
        self.assertIn(f"{prefix}/share/gsohc/include",
                      self.read("build/.gsohc/compile_commands.json"))

    def test_installation_can_be_moved(self):
        self.install()
        self.assert_fixes(self.prefix)
        profiler = "lib/libGSOHCProfiler.so"
        self.assertEqual((self.prefix / profiler).exists(),
                         (BUILD / profiler).exists())
        for binary in [*self.prefix.glob("bin/*"),
                       *self.prefix.glob("lib/*.so")]:
            # The toolkit's stub of the driver would hide the real one.
            paths = self.execute(0, "readelf", "--dynamic", binary).stdout
            self.assertNotIn("stubs", paths)
            self.assertNotIn(str(BUILD), paths)

    @unittest.skipUnless(shutil.which("dpkg-deb"), "needs dpkg")
    def test_debian_package(self):
        self.execute(0, "cpack", "--config", BUILD / "CPackConfig.cmake",
                     "-B", self.top)
        package, = self.top.glob("gsohc_*.deb")
        self.assertRegex(self.execute(0, "dpkg-deb", "--field", package,
                                      "Depends").stdout, r"clang-tidy-\d+")
        self.execute(0, "dpkg-deb", "--extract", package, self.prefix)
        self.assert_fixes(self.prefix / "usr")

    def test_targets_of_the_cmake_package(self):
        self.install()
        self.configure(FIND + "find_package(GSOHCTidy 0.1 REQUIRED)\n"
                       "gsohc_add_check(one-file src/reference.cpp)\n")
        build = ["cmake", "--build", "build", "--target"]
        self.assertIn("[cuda-redundant-sync]",
                      self.execute(1, *build, "check-cuda").stdout)
        self.assertIn("0 findings; 1 file checked",
                      self.execute(0, *build, "one-file").stderr)

    def test_target_needs_a_database(self):
        self.install()
        result = self.configure("set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)\n"
                                "find_package(GSOHCTidy REQUIRED)\n"
                                "gsohc_add_check(check)\n", status=1)
        self.assertIn("needs a compilation database", result.stderr)

    def test_subproject_keeps_to_itself(self):
        # The working tree stands for the clone's branch.
        self.configure(f'set(GSOHC_CLONE "{REPOSITORY}")\n'
                       "set(FETCHCONTENT_SOURCE_DIR_GSOHCTIDY ${GSOHC_CLONE})\n"
                       f"{FETCH}gsohc_add_check(check)\n")
        steps = self.execute(0, "ninja", "-C", "build", "-t", "commands",
                             "check").stdout
        self.assertIn("libGSOHCTidy.so", steps)
        self.assertRegex(steps, r"-DNDEBUG .* -O2 .*/Program\.cpp")
        self.assertRegex(steps.splitlines()[-1], "/bin/gsohc check -p ")
        self.assertNotIn(str(REPOSITORY / "analysis"),
                         self.read("build/compile_commands.json"))
        self.execute(0, "cmake", "--install", "build", "--prefix", self.prefix)
        self.assertFalse(self.prefix.exists())
