<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>culvert</groupId>
    <artifactId>culvert-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../bindings/java</relativePath>
  </parent>
  <artifactId>culvert-bench</artifactId>

  <dependencies>
    <dependency>
      <groupId>culvert</groupId>
      <artifactId>culvert</artifactId>
      <version>${revision}</version>
    </dependency>
    <dependency>
      <groupId>culvert</groupId>
      <artifactId>culvert-jcuda</artifactId>
      <version>${revision}</version>
    </dependency>
    <dependency>
      <groupId>culvert</groupId>
      <artifactId>culvert-samples</artifactId>
      <version>${revision}</version>
    </dependency>
    <!-- A peer: JavaCPP's CUDA preset. -->
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>cuda</artifactId>
      <version>13.1-9.19-1.5.13</version>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>cuda</artifactId>
      <version>13.1-9.19-1.5.13</version>
      <classifier>linux-x86_64</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>1.5.13</version>
      <classifier>linux-x86_64</classifier>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
