<plan version="1">
  <name>stand-up</name>
  <description>Get up from a seat or a crouch.</description>
  <behavior type="Stand"/>
</plan>
