package dev.orrery.jvm.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.jvm.internal.boot.Bridge;
import dev.orrery.jvm.internal.boot.SimulatedThread;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;

/** A host's standard output or error. Each line becomes a note on the step that printed it. */
final class OutputCapture extends OutputStream {
  private static final int LONGEST_LINE = 16_384;

  private final HostProcess process;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream(0);

  OutputCapture(HostProcess process) {
    this.process = process;
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    SimulatedThread inside = Bridge.leave();
    int start = offset;
    for (int i = offset; i < offset + length; i++) {
      if (bytes[i] == '\n' || line.size() + i - start >= LONGEST_LINE) {
        line.write(bytes, start, i - start);
        start = bytes[i] == '\n' ? i + 1 : i;
        endLine();
      }
    }
    line.write(bytes, start, offset + length - start);
    Bridge.enter(inside);
  }

  /** Ends a line that has been begun. */
  void flushLine() {
    if (line.size() > 0) {
      endLine();
    }
  }

  private void endLine() {
    String text = line.toString(UTF_8);
    line.reset();
    if (process.isAlive()) {
      process.host.state.printed(text);
      process.context.printed(text);
    }
  }
}
