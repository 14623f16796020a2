<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, which would also force our versions of Jackson and JUnit on whoever imports it. -->
  <groupId>dev.orrery</groupId>
  <artifactId>orrery-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <description>One version for all of Orrery's libraries</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.orrery</groupId>
        <artifactId>orrery-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.orrery</groupId>
        <artifactId>orrery-check</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.orrery</groupId>
        <artifactId>orrery-protocols</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.orrery</groupId>
        <artifactId>orrery-live</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.orrery</groupId>
        <artifactId>orrery-suites</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.orrery</groupId>
        <artifactId>orrery-os</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.orrery</groupId>
        <artifactId>orrery-jvm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.orrery</groupId>
        <artifactId>orrery-report</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.orrery</groupId>
        <artifactId>orrery-junit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.orrery</groupId>
        <artifactId>orrery-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
