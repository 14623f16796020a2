package dev.orrery.cases.threads;

import static dev.orrery.cases.threads.Threads.start;
import static dev.orrery.cases.threads.Threads.together;

import dev.orrery.ThisHost;
import dev.orrery.cases.threads.Threads.Body;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Fields that lack {@code volatile}. No order of the threads' steps shows these. */
final class VisibilityBugs {
  private static final class Fields {
    int data;
    boolean plainFlag;
    volatile boolean volatileFlag;
    boolean otherPlainFlag;
    volatile boolean otherVolatileFlag;
    @Nullable Settings plainSettings;
    volatile @Nullable Settings volatileSettings;
  }

  private static final class Settings {
    int port = 80;
  }

  private VisibilityBugs() {}

  static void stopFlag(boolean fixed) throws Exception {
    Fields shared = new Fields();
    Thread worker =
        start(
            () -> {
              while (!(fixed ? shared.volatileFlag : shared.plainFlag)) {
                Thread.sleep(100);
              }
            });
    Thread.sleep(250);
    shared.plainFlag = true;
    shared.volatileFlag = true;
    ThisHost.get().always("the worker stops", worker.join(Duration.ofSeconds(2)));
  }

  static void messagePassing(boolean fixed) throws Exception {
    Fields shared = new Fields();
    Body send =
        () -> {
          shared.data = 42;
          shared.plainFlag = true;
          shared.volatileFlag = true;
        };
    together(
        send,
        () ->
            ThisHost.get()
                .always(
                    "the flag brings the data",
                    !(fixed ? shared.volatileFlag : shared.plainFlag) || shared.data == 42));
  }

  /**
   * Dekker's way into a critical section: each raises its flag, and enters if the other's is down.
   */
  static void storeBuffering(boolean fixed) throws Exception {
    Fields shared = new Fields();
    boolean[] entered = new boolean[2];
    if (fixed) {
      together(
          () -> {
            shared.volatileFlag = true;
            entered[0] = !shared.otherVolatileFlag;
          },
          () -> {
            shared.otherVolatileFlag = true;
            entered[1] = !shared.volatileFlag;
          });
    } else {
      together(
          () -> {
            shared.plainFlag = true;
            entered[0] = !shared.otherPlainFlag;
          },
          () -> {
            shared.otherPlainFlag = true;
            entered[1] = !shared.plainFlag;
          });
    }
    ThisHost.get().always("at most one enters", !(entered[0] && entered[1]));
  }

  static void doubleCheckedLocking(boolean fixed) throws Exception {
    Fields shared = new Fields();
    Body use =
        () -> {
          Settings settings = fixed ? shared.volatileSettings : shared.plainSettings;
          if (settings == null) {
            synchronized (shared) {
              settings = shared.plainSettings != null ? shared.plainSettings : new Settings();
              shared.plainSettings = settings;
              shared.volatileSettings = settings;
            }
          }
          ThisHost.get().always("the settings are whole", settings.port == 80);
        };
    together(use, use);
  }
}
