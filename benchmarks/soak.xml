<plan version="1">
  <description>The soak's errand with control flow.</description>
  <fallback>
    <timeout seconds="0.2"><await signal="go"/></timeout>
    <signal name="go"/>
  </fallback>
  <if exists="$OBJECT" free="$OBJECT">
    <retry times="2">
      <timeout seconds="12"><call plan="pick-up"/></timeout>
    </retry>
  </if>
  <repeat times="2"><Wait duration="0.05"/></repeat>
</plan>
