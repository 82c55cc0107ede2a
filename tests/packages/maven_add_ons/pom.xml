<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project that names only the add-ons, and so gets the main jar and Truffle through their POMs. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>example</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <repositories>
    <repository>
      <id>culvert</id>
      <url>${culvert.repository}</url>
    </repository>
  </repositories>

  <dependencies>
    <dependency>
      <groupId>culvert</groupId>
      <artifactId>culvert-jcuda</artifactId>
      <version>${culvert.version}</version>
    </dependency>
    <dependency>
      <groupId>culvert</groupId>
      <artifactId>culvert-polyglot</artifactId>
      <version>${culvert.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
