package dev.orrery.jvm.internal.patch;

import static dev.orrery.jvm.internal.patch.Bytecode.ADDED;
import static dev.orrery.jvm.internal.patch.Bytecode.BOOT;
import static dev.orrery.jvm.internal.patch.Bytecode.code;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;

import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Has the JDK give hidden classes and proxies {@link dev.orrery.jvm.internal.boot.StableNames}. */
final class NamingPatches {
  private static final String NAMES = BOOT + "StableNames";
  private static final String CLASS = "java/lang/Class";
  private static final String RENAME = ADDED + "rename";

  /** Where the class file is among the locals of the JDK's one caller of {@code defineClass0}. */
  private static final int CLASS_FILE = 4;

  private NamingPatches() {}

  /** Adds to {@code Class} the method that replaces its cached name. */
  static void addRename(ClassNode type) {
    MethodNode method = (MethodNode) type.visitMethod(ACC_SYNTHETIC, RENAME, "([B)V", null, null);
    method.visitVarInsn(ALOAD, 0);
    method.visitInsn(DUP);
    method.visitMethodInsn(INVOKEVIRTUAL, CLASS, "getName", "()Ljava/lang/String;", false);
    method.visitVarInsn(ALOAD, 1);
    method.visitMethodInsn(
        INVOKESTATIC, NAMES, "ofClass", "(Ljava/lang/String;[B)Ljava/lang/String;", false);
    method.visitFieldInsn(PUTFIELD, CLASS, "name", "Ljava/lang/String;");
    method.visitInsn(RETURN);
  }

  /** Renames each class that a {@code Lookup} defines. */
  static void renameHidden(ClassNode access) {
    after(
        access,
        "defineClass0",
        code(
            new InsnNode(DUP),
            new VarInsnNode(ALOAD, CLASS_FILE),
            new MethodInsnNode(INVOKEVIRTUAL, CLASS, RENAME, "([B)V")));
  }

  /** Replaces the serial numbers of proxies and of their modules, of which a loader has one. */
  static void numberProxies(ClassNode builder) {
    after(
        builder,
        "getAndIncrement",
        code(
            new InsnNode(POP2),
            new VarInsnNode(ALOAD, 1),
            new MethodInsnNode(INVOKESTATIC, NAMES, "ofProxy", "(Ljava/util/List;)J")));
    after(builder, "incrementAndGet", code(new InsnNode(POP), new InsnNode(ICONST_1)));
  }

  private static void after(ClassNode type, String callee, InsnList more) {
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof MethodInsnNode call && call.name.endsWith(callee)) {
          method.instructions.insert(call, more);
          return;
        }
      }
    }
    throw new IllegalStateException("this JDK's " + type.name + " does not call " + callee);
  }
}
