package dev.orrery.internal.disk;

/** An inode that has no content on the disk, and never changes. */
public final class SpecialNode extends Inode {
  /** What it can be. */
  public enum Kind {
    SYMBOLIC_LINK,
    DEVICE,
    SOCKET,

    /** A regular file that can only be read, and that no fault of the disk reaches. */
    TEXT
  }

  private final Kind kind;
  private final String target;

  SpecialNode(long number, Kind kind, String target) {
    super(number);
    this.kind = kind;
    this.target = target;
  }

  public Kind kind() {
    return kind;
  }

  /** The path that a link holds, the name of a device's driver, or a text. */
  public String target() {
    return target;
  }

  @Override
  Inode copyContent() {
    return new SpecialNode(number(), kind, target);
  }
}
