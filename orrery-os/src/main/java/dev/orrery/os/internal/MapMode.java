package dev.orrery.os.internal;

/** The ways in which a file can be mapped. */
public enum MapMode {
  /** {@code MAP_SHARED} with {@code PROT_READ} alone. */
  READ_ONLY,

  /** {@code MAP_SHARED}: stores change the file. */
  READ_WRITE,

  /** {@code MAP_PRIVATE}: a page follows the file until its first store. */
  PRIVATE
}
