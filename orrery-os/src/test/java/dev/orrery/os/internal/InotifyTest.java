package dev.orrery.os.internal;

import static dev.orrery.os.internal.Calls.assertFails;
import static dev.orrery.os.internal.OpenFlags.O_CREAT;
import static dev.orrery.os.internal.OpenFlags.O_WRONLY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class InotifyTest {
  private static final int EVERYTHING = 0xfff;

  private final OsProcess process = new FakeNetwork(1).a.spawn();
  private final FileCalls files = process.files();
  private final int instance = files.inotifyInit();

  /** The events that wait, each as its watch, its mask in hexadecimal and its name. */
  private List<String> events() throws ErrnoException {
    ByteBuffer bytes = ByteBuffer.allocate(1 << 20).order(ByteOrder.nativeOrder());
    bytes.limit(
        Math.max(0, process.descriptors().read(instance, bytes.array(), 0, bytes.capacity())));
    List<String> events = new ArrayList<>();
    while (bytes.hasRemaining()) {
      String start = bytes.getInt() + " " + Integer.toHexString(bytes.getInt());
      byte[] name = new byte[bytes.position(bytes.position() + Integer.BYTES).getInt()];
      bytes.get(name);
      events.add((start + " " + new String(name, UTF_8)).trim());
    }
    return events;
  }

  @Test
  void eventsFollowAnOpenFileThroughARenameAndEndWithTheirDirectory() throws ErrnoException {
    files.mkdir("d", 0x1ff);
    files.inotifyAddWatch(instance, "d", EVERYTHING);
    int fd = files.open("d/f", O_WRONLY | O_CREAT, 0x1b6);
    Calls.write(process, fd, "one");
    Calls.write(process, fd, "two");
    files.rename("d/f", "d/g");
    Calls.write(process, fd, "three");
    process.descriptors().close(fd);
    files.unlink("d/g");
    files.rmdir("d");
    assertThat(events())
        .containsExactly(
            "1 100 f", "1 2 f", "1 40 f", "1 80 g", "1 2 g", "1 8 g", "1 200 g", "1 400", "1 8000");
    assertFails(Errno.EINVAL, () -> files.inotifyRemoveWatch(instance, 1));
  }

  @Test
  void aQueueThatNobodyReadsOverflows() throws ErrnoException {
    files.inotifyAddWatch(instance, "/", Inotify.IN_CREATE);
    for (int i = 0; i < Inotify.MOST_EVENTS + 10; i++) {
      files.mkdir("d" + i, 0x1ff);
    }
    assertThat(events())
        .hasSize(Inotify.MOST_EVENTS + 1)
        .startsWith("1 40000100 d0")
        .endsWith("-1 4000");
    assertThat(events()).isEmpty();
  }
}
