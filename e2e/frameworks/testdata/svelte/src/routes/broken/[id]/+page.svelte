<p>Never shown</p>
