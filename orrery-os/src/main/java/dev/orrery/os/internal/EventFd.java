package dev.orrery.os.internal;

/**
 * An eventfd, as far as waking a poller needs one: a write makes it readable, and a read clears it.
 * It omits the count, so a read leaves its buffer as it was.
 */
final class EventFd extends OpenFile {
  private final WaitQueue waitQueue;
  private boolean set;

  EventFd(WaitQueue waitQueue) {
    this.waitQueue = waitQueue;
  }

  @Override
  int events() {
    return set ? Poll.READABLE : 0;
  }

  @Override
  int read(byte[] into, int offset, int length) {
    boolean was = set;
    set = false;
    return was ? length : DescriptorCalls.WOULD_BLOCK;
  }

  @Override
  int write(byte[] bytes, int offset, int length) {
    set = true;
    waitQueue.wakeReady();
    return length;
  }
}
