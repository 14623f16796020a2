package dev.orrery.internal.util.code;

/** A method, constructor or field, named as in a class file but with dots in its class's name. */
public record Member(String owner, String name, String descriptor) {
  /** The method that a stack frame is in. */
  public static Member of(StackWalker.StackFrame frame) {
    return new Member(frame.getClassName(), frame.getMethodName(), frame.getDescriptor());
  }

  boolean isConstructor() {
    return name.equals("<init>");
  }

  boolean isLambda() {
    return name.startsWith("lambda$");
  }

  Member in(String otherOwner) {
    return new Member(otherOwner, name, descriptor);
  }

  /** Its name for a reader, who knows no lambda or constructor by name. */
  public String place() {
    return name.startsWith("<") || isLambda() ? owner : owner + "." + name;
  }

  /** As a call in source code. */
  @Override
  public String toString() {
    return (isConstructor() ? "new " + owner : owner + "." + name)
        + (descriptor.startsWith("()") ? "()" : "(...)");
  }
}
