package dev.orrery.internal.util.code;

import dev.orrery.Untracked;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The supertypes of one class and the bodies of its methods, read from its class file. */
final class ClassSummary extends ClassVisitor {
  private static final String UNTRACKED = Type.getDescriptor(Untracked.class);

  final List<String> supertypes = new ArrayList<>();
  final Map<Member, MethodBody> methods = new LinkedHashMap<>();

  /** What makes an object of the class, or can be called on one. A {@code main} does neither. */
  final List<Member> entryPoints = new ArrayList<>();

  private final String owner;

  private ClassSummary(String owner) {
    super(Opcodes.ASM9);
    this.owner = owner;
  }

  /** Empty if the file cannot be read. */
  static Optional<ClassSummary> read(URL file, String name, boolean withCode) {
    try (InputStream in = file.openStream()) {
      ClassSummary summary = new ClassSummary(name);
      int skipped = withCode ? ClassReader.SKIP_FRAMES : ClassReader.SKIP_CODE;
      new ClassReader(in).accept(summary, ClassReader.SKIP_DEBUG | skipped);
      return Optional.of(summary);
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    Stream.concat(Stream.ofNullable(parent), Stream.of(interfaces))
        .forEach(type -> supertypes.add(type.replace('/', '.')));
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    Member method = new Member(owner, name, descriptor);
    MethodBody body = new MethodBody();
    methods.put(method, body);
    boolean makes =
        name.startsWith("<") || Type.getReturnType(descriptor).getClassName().equals(owner);
    if (!method.isLambda() && (makes || (access & Opcodes.ACC_STATIC) == 0)) {
      entryPoints.add(method);
    }
    return new BodyReader(body);
  }

  private static final class BodyReader extends MethodVisitor {
    private MethodBody body;

    BodyReader(MethodBody body) {
      super(Opcodes.ASM9);
      this.body = body;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      if (descriptor.equals(UNTRACKED)) {
        body = new MethodBody();
      }
      return null;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      boolean isVirtual = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
      body.calls().add(new MethodBody.Call(member(owner, name, descriptor), isVirtual, ""));
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      for (Object argument : arguments) {
        if (argument instanceof Handle handle && handle.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          int tag = handle.getTag();
          body.calls()
              .add(
                  new MethodBody.Call(
                      member(handle.getOwner(), handle.getName(), handle.getDesc()),
                      tag == Opcodes.H_INVOKEVIRTUAL || tag == Opcodes.H_INVOKEINTERFACE,
                      Type.getReturnType(descriptor).getClassName()));
        }
      }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
      (isStatic ? body.staticFields() : body.instanceFields()).add(member(owner, name, descriptor));
    }

    @Override
    public void visitLdcInsn(Object value) {
      if (value instanceof String text) {
        body.strings().add(text);
      }
    }

    private static Member member(String owner, String name, String descriptor) {
      return new Member(owner.replace('/', '.'), name, descriptor);
    }
  }
}
