// What commands refuse to read or overwrite.
#include "interp/io/files.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <ostream>

namespace ptovm::test {
namespace {

constexpr llvm::StringLiteral fourBytesProgram = ".global x, u8[4] = 65\n.expect x == 65\n";

void checkRefusedIn(const ScratchFolder &folder, const std::vector<std::string> &arguments,
                    llvm::StringRef reason) {
  const auto snapshot = [&] {
    std::string all;
    for (const std::string &name : folder.list())
      all += name + (std::filesystem::exists(folder.path(name)) ? folder.read(name) : "");
    return all;
  };
  const std::string before = snapshot();
  const CommandResult result = runPtovm(arguments, "", folder.path());
  CHECK(result.status == 2);
  CHECK(mentions(result.err + result.out, reason));
  CHECK(snapshot() == before);
}

} // namespace

TEST_CASE("a tensor file of another format is refused by its extension") {
  const ScratchFolder folder;
  folder.write("k.pto", fourBytesProgram);
  folder.write("ir.pto", "func.func @f(%x: !pto.ptr<f32>) { return }");
  for (const std::string name : {"x.pt", "x.csv", "X.TXT", "x.npy.gz"}) {
    folder.write(name, "1,2\n");
    for (const char *program : {"k.pto", "ir.pto"})
      for (const char *option : {"--in", "--out", "--compare"})
        checkRefusedIn(folder, {"run", program, option, "x=" + name}, "numpy.save");
  }
  for (const std::string name : {"x", "x.bin", "x.dat", "x.u8"}) {
    folder.write(name, "AAAA");
    CHECK(runPtovm({"run", "k.pto", "--in", "x=" + name}, "", folder.path()).status == 0);
  }
  folder.write("x.bin", "PK\3\4 and so on");
  checkRefusedIn(folder, {"run", "k.pto", "--in", "x=x.bin"}, "ZIP");
}

TEST_CASE("no output replaces a program") {
  const ScratchFolder folder;
  folder.write("k", ".include \"part.inc\"");
  folder.write("part.inc", fourBytesProgram);
  folder.write("a.pto", fourBytesProgram);
  std::filesystem::create_symlink("k", folder.path("link"));
  for (const auto &[name, reason] : {std::pair<std::string, std::string>{"./k", "program itself"},
                                     {"link", "program itself"},
                                     {"part.inc", "includes"},
                                     {"a.pto", "program"}}) {
    for (const char *command : {"run", "repl"}) {
      checkRefusedIn(folder, {command, "k", "--out", "x=" + name}, reason);
      checkRefusedIn(folder, {command, "k", "--trace", name}, reason);
      checkRefusedIn(folder, {command, "k", "--timeline", name}, reason);
    }
    checkRefusedIn(folder, {"asm", "k", "-o", name}, reason);
  }
  checkRefusedIn(folder, {"disasm", "a.pto", "-o", "a.pto"}, "program itself");
  checkRefusedIn(folder, {"test", "--junit", "a.pto", "k"}, "name of a program");
  checkRefusedIn(folder, {"test", "--junit", "k", "k"}, "one of the tests");

  REQUIRE(runPtovm({"asm", "a.pto", "-o", "a.ptob"}, "", folder.path()).status == 0);
  CHECK(runPtovm({"disasm", "a.ptob", "-o", "a.pto"}, "", folder.path()).status == 0);
}

TEST_CASE("two outputs cannot name one file, and only --out may replace an input") {
  const ScratchFolder folder;
  folder.write("k.pto", fourBytesProgram);
  folder.write("x.bin", "AAAA");
  std::filesystem::create_symlink("new", folder.path("link"));
  checkRefusedIn(folder, {"run", "k.pto", "--out", "x=new", "--out", "x=./new"}, "by --out");
  checkRefusedIn(folder, {"run", "k.pto", "--out", "x=x.bin", "--trace", "x.bin"}, "by --out");
  checkRefusedIn(folder, {"run", "k.pto", "--trace", "new", "--timeline", "link"}, "by --trace");
  checkRefusedIn(folder, {"run", "k.pto", "--in", "x=x.bin", "--trace", "x.bin"}, "by --in");
  CHECK(runPtovm({"run", "k.pto", "--in", "x=x.bin", "--out", "x=x.bin", "--trace", "/dev/null",
                  "--timeline", "/dev/null"},
                 "", folder.path())
            .status == 0);
}

TEST_CASE("nothing replaces a file that --compare reads, by whatever name") {
  const ScratchFolder folder;
  folder.write("k.pto", fourBytesProgram);
  folder.write("gold", "BBBB");
  std::filesystem::create_symlink("gold", folder.path("soft"));
  std::filesystem::create_hard_link(folder.path("gold"), folder.path("hard"));
  for (const std::string &name : {std::string("./gold"), {"soft"}, {"hard"}, folder.path("gold")})
    for (const char *command : {"run", "repl"}) {
      checkRefusedIn(folder, {command, "k.pto", "--compare", "x=gold", "--out", "x=" + name},
                     "read by --compare");
      checkRefusedIn(folder,
                     {command, "k.pto", "--in=x=gold", "--out=x=gold", "--compare", "x=" + name},
                     "read by --compare");
    }

  folder.write("t.pto",
               fourBytesProgram.str() + ";; run: --compare x=gold\n;; run: --out x=gold\n");
  folder.write("r.pto", fourBytesProgram.str() + ";; run:\n;; repl-options: --compare x=gold\n"
                                                 ";; repl: continue\n;; output:\n");
  CHECK(mentions(runPtovm({"test", "--update", "t.pto", "r.pto"}, "", folder.path()).out,
                 "0 passed, 2 failed"));
  CHECK(folder.read("gold") == "BBBB");
}

TEST_CASE("fix may replace its program, and nothing else that it reads") {
  const ScratchFolder folder;
  folder.write("k.pto", ".include \"part.pto\"\n");
  folder.write("part.pto", fourBytesProgram);
  folder.write("x.bin", "BBBB");
  checkRefusedIn(folder, {"fix", "k.pto", "-o", "part.pto"}, "the program includes");
  checkRefusedIn(folder, {"fix", "k.pto", "--in", "x=x.bin", "-o", "x.bin"}, "read by --in");
  CHECK(runPtovm({"fix", "k.pto", "-o", "./k.pto"}, "", folder.path()).status == 0);
}

TEST_CASE("only --out writes a .npy file") {
  const ScratchFolder folder;
  folder.write("k.pto", fourBytesProgram);
  folder.write("gold.npy", "old");
  for (const auto &[command, option] :
       {std::pair{"fix", "-o"}, {"asm", "-o"}, {"run", "--trace"}, {"test", "--junit"}})
    checkRefusedIn(folder, {command, "k.pto", option, "gold.npy"}, "name of a tensor file");
}

TEST_CASE("--json shares standard output with no file") {
  const ScratchFolder folder;
  folder.write("k.pto", fourBytesProgram);
  for (const std::string name : {"-", "/dev/stdout"}) {
    checkRefusedIn(folder, {"run", "k.pto", "--json", "--out", "x=" + name}, "cannot share");
    for (const auto &[command, option] : {std::pair{"run", "--trace"},
                                          {"repl", "--timeline"},
                                          {"asm", "-o"},
                                          {"fix", "-o"},
                                          {"test", "--junit"}})
      checkRefusedIn(folder, {command, "k.pto", "--json", option, name}, "cannot share");
  }
  checkRefusedIn(folder, {"disasm", "k.pto", "--json", "-o", "/dev/stdout"}, "cannot share");
}

TEST_CASE("the files of a run are written all or not at all") {
  const ScratchFolder folder;
  folder.write("k.pto", ".global x, u8[4]");
  checkRefusedIn(folder, {"run", "k.pto", "--out", "x=x.npy", "--trace", "/dev/full"},
                 "cannot write");
  checkRefusedIn(folder, {"repl", "k.pto", "--trace", "t.json", "--timeline", "/dev/full"},
                 "cannot write");
}

TEST_CASE("a small file is copied, and a large one mapped") {
  const ScratchFolder folder;
  const std::string old(size_t{1} << 20, 'o');
  const std::string path = folder.write("x", old);
  const auto contents = readFile(path, 0);
  std::ofstream(path) << "new";
  CHECK((contents->getBuffer() == old));

  std::filesystem::resize_file(path, (size_t{16} << 20) + 1);
  CHECK(readFile(path, 0)->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap);
}

} // namespace ptovm::test
