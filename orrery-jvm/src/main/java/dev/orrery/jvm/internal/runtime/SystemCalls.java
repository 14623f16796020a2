package dev.orrery.jvm.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.orrery.os.internal.ErrnoException;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketException;

/** Makes system calls, and turns their error numbers into the exceptions that the JDK throws. */
public final class SystemCalls {
  /** System calls with a result. */
  public interface Call<T> {
    T make() throws ErrnoException;
  }

  /** System calls with none. */
  public interface Action {
    void make() throws ErrnoException;
  }

  private SystemCalls() {}

  /** Makes a call for a native method that throws {@link IOException}. */
  public static <T> T call(Call<T> call) throws IOException {
    try {
      return call.make();
    } catch (ErrnoException e) {
      throw toException(e);
    }
  }

  /** The same with no result. */
  public static void run(Action action) throws IOException {
    try {
      action.make();
    } catch (ErrnoException e) {
      throw toException(e);
    }
  }

  /** Makes a call on a socket, other than a read or a write. */
  public static <T> T callOnSocket(Call<T> call) throws SocketException {
    try {
      return call.make();
    } catch (ErrnoException e) {
      throw toSocketException(e);
    }
  }

  /** The same with no result. */
  public static void runOnSocket(Action action) throws SocketException {
    try {
      action.make();
    } catch (ErrnoException e) {
      throw toSocketException(e);
    }
  }

  /** What the JDK throws for an error. */
  public static IOException toException(ErrnoException failure) {
    return new IOException(failure.getMessage());
  }

  /** What the JDK throws for an error of a call on a socket, other than a read or a write. */
  public static SocketException toSocketException(ErrnoException failure) {
    String message = requireNonNull(failure.getMessage());
    return switch (failure.errno()) {
      case EADDRINUSE, EADDRNOTAVAIL -> new BindException(message);
      case ECONNREFUSED, ETIMEDOUT, ENOTCONN -> new ConnectException(message);
      default -> new SocketException(message);
    };
  }
}
