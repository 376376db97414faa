<plan version="1">
  <name>gather</name>
  <description>Put every loose object that is on one thing onto another, or those that objects names. Several characters may share the work. What cannot be taken is left.</description>
  <variable name="onto" required="true"/>
  <for-each variable="item" objects="$OBJECTS" on="$FROM">
    <fallback>
      <timeout seconds="60">
        <retry times="2"><call plan="grasp-object" object="$ITEM"/></retry>
        <Place onto="$ONTO"/>
      </timeout>
      <if holding="$ITEM"><Place/></if>
    </fallback>
    <if holding="$ITEM"><Release/></if>
    <Rest/>
  </for-each>
</plan>
