<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>culvert</groupId>
    <artifactId>culvert-parent</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>culvert-polyglot</artifactId>

  <dependencies>
    <dependency>
      <groupId>culvert</groupId>
      <artifactId>culvert</artifactId>
      <version>${revision}</version>
    </dependency>
  </dependencies>
</project>
