package dev.orrery.jvm.internal.fs;

import java.io.IOException;

/** A system call's failure, with Linux's number and words for it. */
final class Errno extends IOException {
  enum Code {
    NO_ENTRY(2, "No such file or directory"),
    IO(5, "Input/output error"),
    EXISTS(17, "File exists"),
    NOT_DIRECTORY(20, "Not a directory"),
    IS_DIRECTORY(21, "Is a directory"),
    INVALID(22, "Invalid argument"),
    NO_SPACE(28, "No space left on device"),
    READ_ONLY(30, "Read-only file system"),
    NOT_EMPTY(39, "Directory not empty");

    final int number;
    final String words;

    Code(int number, String words) {
      this.number = number;
      this.words = words;
    }
  }

  final Code code;

  Errno(Code code) {
    super(code.words);
    this.code = code;
  }

  /** The number for any failure of the disk. */
  static int of(IOException failure) {
    if (failure instanceof Errno errno) {
      return errno.code.number;
    }
    return Code.NO_SPACE.words.equals(failure.getMessage()) ? Code.NO_SPACE.number : Code.IO.number;
  }
}
