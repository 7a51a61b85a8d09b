"""How each East Asian character set departs from its kin. Written by scripts/codec_tables.py."""

# ruff: noqa
# fmt: off
SETS = {
"shift_jis": ("Shift_JIS", "\
80-80 8740-879c ed40-fc4b 8160:〜‖ 817c:− 8191:¢£ 81ca:¬ ", "\
5c<¥ 7e<‾ "),
"cp932": ("Shift_JIS", "\
a0:\uf8f0 fd:\uf8f1\uf8f2\uf8f3 ", "\
8191<¢ 8192<£ 81ca<¬ 8161<‖ 817c<− 8160<〜 "),
"shift_jis_2004": ("shift_jis", "\
5c:¥ 7e:‾ 815f:\\ 81ad:＇＂－~〳〴〵〻〼ヿゟ 81c0:⊄⊅⊊⊋∉∅⌅⌆ 81cf:⊕⊖⊗∥∦⦅⦆〘〙〖〗 81e9:≢≃≅≈≶≷↔ 81f8:♮♫♬♩ \
8240:▷▶◁◀↗↘↖↙⇄⇨⇦⇧⇩⤴⤵ 8259:⦿◉〽﹆﹅◦• 827a:∓ℵℏ㏋ℓ 8280:℧ 829b:゠–⧺⧻ 82f2:ゔゕゖ 83b7:♤♠♢♦♡♥♧♣ \
83d7:ς⓵⓶⓷⓸⓹⓺⓻⓼⓽⓾☖☗〠☎☀ 83e7:☁☂☃♨▱ㇰㇱㇲㇳㇴㇵㇶㇷㇸㇹ 83f7+6:ㇺ 8461+f:⎾ 8492:ヷヸヹヺ⋚⋛⅓⅔⅕✓⌘␣⏎ \
84bf:㉑㉒㉓㉔㉕㉖㉗㉘㉙㉚㉛㉜㉝㉞㉟㊱ 84cf:㊲㊳㊴㊵㊶㊷㊸㊹㊺㊻㊼㊽㊾㊿ 84e5:◐◑◒◓‼⁇⁈⁉ǍǎǐḾḿǸǹǑ 84f5:ǒǔǖǘǚǜ \
8540:€\xa0¡¤¦©ª«\xad®¯²³·¸¹ 8550:º»¼½¾¿ÀÁÂÃÄÅÆÇÈÉ 8560:ÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚ 8570:ÛÜÝÞßàáâãäåæçèé \
8580:êëìíîïðñòóôõöøùú 8590:ûüýþÿĀĪŪĒŌāīūēōĄ 85a0:˘ŁĽŚŠŞŤŹŽŻą˛łľśˇ 85b0:šşťź˝žżŔĂĹĆČĘĚĎŃ \
85c0:ŇŐŘŮŰŢŕăĺćčęěďđń 85d0:ňőřůűţ˙ĈĜĤĴŜŬĉĝĥ 85e0:ĵŝŭɱʋɾʃʒɬɮɹʈɖɳɽʂ 85f0:ʐɻɭɟɲʝʎɡŋɰʁħʕ \
8640:ʔɦʘǂɓɗʄɠƓœŒɨʉɘɵə 8650:ɜɞɐɯʊɤʌɔɑɒʍɥʢʡɕʑ 8660:ɺɧɚ 8664:ǽὰά \
866f:ὲέ\u0361ˈˌːˑ\u0306‿\u030b\u0301\u0304\u0300\u030f\u030c\u0302 8680+5:˥ \
8687:\u0325\u032c\u0339\u031c\u031f\u0320\u0308\u033d\u0329\u032f˞\u0324\u0330\u033c\u0334\u031d \
8697:\u031e\u0318\u0319\u032a\u033a\u033b\u0303\u031a❶❷❸❹❺❻❼❽ 86a7:❾❿⓫⓬⓭⓮⓯⓰⓱⓲⓳⓴ⅰⅱⅲⅳ 86b7:ⅴⅵⅶⅷⅸⅹⅺⅻⓐⓑⓒⓓⓔⓕⓖⓗ \
86c7:ⓘⓙⓚⓛⓜⓝⓞⓟⓠⓡⓢⓣⓤⓥⓦⓧ 86d7:ⓨⓩ㋐㋑㋒㋓㋔㋕㋖㋗㋘㋙㋚㋛㋜㋝ 86e7:㋞㋟㋠㋡㋢㋣㋺㋩㋥㋭㋬ 86fb:⁑⁂ \
8740:①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯ 8750:⑰⑱⑲⑳ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪ㍉ 8760:㌔㌢㍍㌘㌧㌃㌶㍑㍗㌍㌦㌣㌫㍊㌻㎜ 8770:㎝㎞㎎㎏㏄㎡Ⅻ \
877e:㍻ 8780:〝〟№㏍℡㊤㊥㊦㊧㊨㈱㈲㈹㍾㍽㍼ 8793:∮ 8798:∟⊿ 879d:❖☞俱𠀋㐂丨丯丰亍仡份仿伃伋你佈 \
87ad:佉佖佟佪佬佾侊侔侗侮俉俠倁倂倎倘 87bd:倧倮偀倻偁傔僌僲僐僦僧儆儃儋儞儵 \
87cd:兊免兕兗㒵冝凃凊凞凢凮刁㓛刓刕剉 87dd:剗剡劓勈勉勌勐勖勛勤勰勻匀匇匜卑 \
87ed:卡卣卽厓厝厲吒吧呍咜呫呴呿咈咖咡 8840:咩哆哿唎唫唵啐啞喁喆喎喝喭嗎嘆嘈 \
8850:嘎嘻噉噶噦器噯噱噲嚙嚞嚩嚬嚳囉囊 8860:圊𡈽圡圯圳圴坰坷坼垜﨏𡌛垸埇埈埏 \
8870:埤埭埵埶埿堉塚塡塤塀塼墉增墨墩 8880:𡑮壒壎壔壚壠壩夌虁奝奭妋妒妤姃姒 \
8890:姝娓娣婧婭婷婾媄媞媧嫄𡢽嬙嬥剝 9873:𠮟孁孖孽宓寘寬尒尞尣尫㞍 9880:屢層屮𡚴屺岏岟岣岪岺峋峐峒峴𡸴㟢 \
9890:崍崧﨑嵆嵇嵓嵊嵭嶁嶠嶤嶧嶸巋吞 eaa5:噓巢帔帘幘幞庾廊廋廹开异弇弝弣弴 \
eab5:弶弽彀彅彔彘彤彧彽徉徜徧徯徵德忉 eac5:忞忡忩怍怔怘怳怵恇悔悝悞惋惔惕惝 \
ead5:惸愜愫愰愷慨憍憎憼憹懲戢戾扃扖扚 eae5:扯抅拄拖拼挊挘挹捃捥捼揥揭揵搐搔 eaf5:搢摹摑摠摭擎撾撿 \
eb40:擄擊擐擷擻攢攩敏敧斝既昀昉昕昞昺 eb50:昢昤昫昰昱昳曻晈晌𣇄晙晚晡晥晳晷 \
eb60:晸暍暑暠暲暻曆曈㬢曛曨曺朓朗朳杦 eb70:杇杈杻极枓枘枛枻柹柀柗柼栁桒栝 \
eb80:栬栱桛桲桵梅梣梥梲棈棐棨棭棰棱棼 eb90:椊楉𣗄椵楂楗楣楤楨榀﨔榥榭槏㮶㯃 \
eba0:槢槩槪槵槶樏樕𣜿樻樾橅橐橖橛橫橳 ebb0:𣝣檉檔檝檞檥櫤櫧㰏欄欛欞欬欵歆歖 \
ebc0:歠步歧歷殂殩殭殺每毖毗毿氅氐氳汙 ebd0:汜沪汴汶沅沆沘沜泻泆泔泠泫泮𣳾洄 \
ebe0:洎洮洱洹洿浘浥海涂涇涉涔涪涬涿淄 ebf0:淖淚淛淝淼渚渴湄湜湞溫溱滁 \
ec40:滇滎漐漚漢漪漯漳潑潙潞潡潢潾澈澌 ec50:澍澔澠澧澶澼濇濊濹濰濵瀅瀆瀨灊灝 \
ec60:灞灎灤灵炅炤炫炷烔烘烤焏焫焞焠焮 ec70:焰煆煇煑煮煒煜煠煨凞熅熇熒燁熺 \
ec80:燄燾爀爕牕牖㸿犍犛犾狀狻𤟱猧猨猪 ec90:獐獦獼玕玟玠玢玦玫珉珏珖珙珣珩琇 \
eca0:琊琚琛琢琦琨琪琫琬琮琯琰瑄瑆瑇瑋 ecb0:瑗瑢瑫瑭璆璇璉璘璜璟璣璐璦璨璩璵 \
ecc0:璿瓈瓉瓚瓿甁甗甯畯畹疒㽲痎痤瘀瘂 ecd0:瘈瘕瘖瘙瘞瘭瘵癃癋癤癥癭癯癱皁皛 \
ece0:皝皞皦皪皶盅盌盎盔盦盱盼眊眙眴眶 ecf0:睆睍睎睜睟睢睺瞀瞔瞪矠砭𥒎 \
ed40:硃硎硏硑硨确碑碰𥔎碭磤磲礀磷礜礮 ed50:礱礴社祉祅祆祈祐祖祜祝神祥祹禍禎 \
ed60:福禘禱禸秈秊𥝱秔秞秫秭稃穀稹穝穭 ed70:突窅窠𥧄窳窻竎竫竽笒笭笻筇筎筠 \
ed80:筭筯筲箞節篗篙簁簱簞簠簳簶䉤𥶡籙 ed90:籭籹粏粔粠粼糕糙糝紇紈紓紝紣紱絁 \
eda0:絈絓絜絺綃綋綠綦緂緌緖緣練縨縈縑 edb0:縕繁繇繒繡纊纍罇署羑羗羿翎翛翟翬 \
edc0:翮翺者耔耦耵耷耼胊胗胠胳脘腊腠腧 edd0:腨腭膻臊臏臗臭䑓䑛艠艴𦫿芎芡芣芤 \
ede0:芩芮芷芾芿苆苕苽苾茀茁荢茢茭茺荃 edf0:荇荑荕荽莆莒莘莧莩莿菀菇菏 \
ee40:菑菡菪萁萆萊著葈葟葰葳蒅蒞蒯蒴蒺 ee50:蓀蓂𦹀蔲蔞蔣蔯蕙蕤﨟薭蕺薌薏薢薰 \
ee60:藋藎藭蘒藿蘄蘅蘐𧃴蘘蘩蘸虗虛虜虢 ee70:䖝虬虵蚘蚸蛺蛼蛽蜋蝱螇螈螬螭螵 \
ee80:䗪蟖蟬蠆蠊蠐蠔蠟袘袪裊裎𧚄裵褜褐 ee90:褘褙褚褧褰褲褹襀覔視觔觥觶訒訕訢 \
eea0:訷詇詎詝詡詵詹誧諐諟諴諶諸謁謹譆 eeb0:譔譙譩讝豉豨賓賡賴賸賾贈贒贛趯跎 \
eec0:跑跗踠踣踽蹰蹻𨉷軀䡄軺輞輭輶轔𨏍 eed0:辦辵迤迨迮逈逭逸邈邕邗邙邛邢邳邾 \
eee0:郄郅郇郗郝郞郯郴都鄔鄕鄖鄢鄣鄧鄯 eef0:鄱鄴鄽酈酛醃醞醬醱醼釗釻釤 \
ef40:釥釭釱鈇鈐鈸鈹鈺鈼鉀鉃鉏鉸銈鋂鋋 ef50:鋌鋓鋠鋿錄錟錡錥鍈鍉鍊鍤鍥鍪鍰鎛 \
ef60:鎣鎺鏆鏞鏟鐄鏽鐳鑊鑣鑫鑱鑲閎閟閦 ef70:閩閬閶閽闋闐闓䦰闚闞陘隄隆隝隤 \
ef80:隥雒雞難雩雯霳霻靍靎靏靚靮靳鞕鞮 ef90:鞺韁韉韞韛韴響頊頞頫頰頻顒顓顖顗 \
efa0:顙顚類顥顬颺飈飧饘馞騂騃騤騭騮騸 efb0:驊驎驒骶髁髃髎髖髹鬂鬈鬠䰗鬭魞魹 \
efc0:魦魲魵鮄鮊鮏鮞鮧鯁鯎鯥鯸鯽鰀鰣鱁 efd0:鱏鱐鱓鱣鱥鱷鴝鴞鵃鵇鵒鵣鵰鵼鶊鶖 \
efe0:鷀鶬鶼鷗𪆐鷧鸇鸕鹼麞麤麬麯麴麵黃 eff0:黑鼐鼹齗龐龔龗龢姸屛幷瘦繫 \
f040:𠂉丂丏丒丩丫丮乀乇么𠂢乑㐆𠂤乚乩 f050:亝㐬㐮亹亻𠆢亼仃仈仐仫仚仱仵伀伖 \
f060:佤伷伾佔佘𠈓佷佸佺佽侂侅侒侚俦侲 f070:侾俅俋俏俒㑪俲倀倐倓倜倞倢㑨偂 \
f080:偆偎偓偗偣偦偪偰傣傈傒傓傕傖傜傪 f090:𠌫傱傺傻僄僇僳𠎁僎𠍱僔僙僡僩㒒宖 \
f0a0:宬㝡寀㝢寎寖㝬㝫寱寽㝵尃尩尰𡱖屟 f0b0:屣屧屨屩屰𡴭𡵅屼𡵸𡵢岈岊㟁𡶡𡶜岠 \
f0c0:岢岦岧𡶒岭岵𡶷峉𡷠𡸳崆崐崫崝崠崤 f0d0:崦崱崹嵂㟨嵡嵪㟴嵰𡼞㟽嶈㠀嶒嶔嶗 \
f0e0:嶙嶰嶲嶴𡽶嶹巑巗巘巠𡿺巤巩㠯帀㠶 f0f0:帒帕㡀帟帮帾幉㡜幖㡡幫幬幭 \
f140:儈𠏹儗儛𠑊兠𠔉关冃冋㒼冘冣冭㓇冼 f150:𠗖𠘨凳凴刂划刖𠝏剕剜剬剷劄劂𠠇劘 \
f160:𠠺劤劦劯劺劻勊㔟勑𠢹勷匊匋匤匵匾 f170:卂𠥼𠦝卧卬卺厤厴𠫓厷叀𠬝㕝㕞叕 \
f180:叚㕣叴叵呕吤吨㕮呃呢呦呬咊咍咕咠 f190:咦咭咮咷咺咿哃𠵅哬哯哱哳唀唁唉唼 \
f1a0:啁㖦啇啊㖨啠啡啤𠷡啽喂喈喑㗅嗒𠺕 f1b0:𠹭喿嗉嗌嗑嗝㗚嗢𠹤嗩嘨𠽟嘇嘐嘰嘷 \
f1c0:㗴嘽嘿噀噇噞噠噭㘅嚈嚌嚕嚚嚝嚨嚭 f1d0:嚲囅囍囟囨囶囷𡈁圕圣𡉕圩𡉻坅坆坌 \
f1e0:坍𡉴坨坯坳坴坵坻𡋤𡋗垬垚垝垞垨埗 f1f0:𡋽埌𡌶𡍄埞埦埰㙊埸埻埽堄堞 \
f240:堠堧堲堹𡏄塉塌塧墊墋墍墏墐墔墝墪 f250:墱𡑭壃壍壢壳壴夅夆夋复夔夤𡗗㚑夽 \
f260:㚙奆㚖𦰩奛奟𡙇奵奶奼妟妮妼姈姍姞 f270:姣姤姧姮𡜆𡝂㛏娌娍娗娧娭婕婥婺 \
f280:媋媜媟媠媢媱媳媵媺媿嫚嫜嫠嫥嫰嫮 f290:嫵嬀嬈嬗嬴嬭孌孒孨孯孼孿宁宄𡧃幮 \
f2a0:𢅻庥庪庬庹庿廆廒廙𢌞廽弈弎弜𢎭弞 f2b0:彇彣彲彾徏徢徤徸忄㣺忇忋忒忓忔忢 \
f2c0:忮忯忳忼㤗怗怢怤㤚恌恿悊悕您𢛳悰 f2d0:悱悾惈惙惛惮惲惵愐愒愓愙愞愺㥯慁 \
f2e0:慆慠慼𢡛憒憓憗憘憥憨憭𢢫懕懝懟懵 f2f0:𢦏戕戣戩扆扌扑扒扡扤扻扭扳 \
f340:抙抦拕𢪸拽挃挍挐𢭏𢭐挲挵挻挼捁捄 f350:捎𢭆捙𢰝𢮦捬掄掙𢰤掔掽揷揔揕揜揠 \
f360:揫揬揲搉搞搥搩搯摚摛摝摳摽撇撑撝 f370:撟擋擌擕擗𢷡擤擥擿攄㩮攏攔攖㩳 \
f380:攞攲敄敔敫敺斁斄斅斊斲斵斸斿旂旉 f390:旔㫖旲旹旼昄昈昡昪晅晑晎㫪𣇃晗晛 \
f3a0:晣𣇵𣆶晪晫晬晭晻暀暐暒暙㬎暭暱暵 f3b0:㬚暿㬜曬㫗朁朅朒𣍲朙𣏓𣏒杌杍杔杝 \
f3c0:𣏐𣏤𣏕杴杶𣏚枒𣏟荣栐枰枲柃柈柒柙 f3d0:柛柰柷𣑊𣑑𣑋栘栟栭𣑥栳栻栾桄桅桉 \
f3e0:桌桕桗㭷桫桮桺桼梂梐梖㭭梘梙梚梜 f3f0:梪梫梴梻棻𣓤𣕚﨓棃棅棌棏棖 \
f440:棙棤棥棬棷椃椇㮇㮈𣖔椻㮍楆楩楬楲 f450:楺楿榒㮤榖榘榦榰榷榺榼槀槑槖𣘹𣙇 \
f460:樰𣘸𣘺槣槮槯槳㯍槴槾樑樚樝𣜜樲樳 f470:樴樿橆橉橺橎橒橤𣜌橾檃檋㯰檑檟 \
f480:檡𣝤檫檽櫆櫔櫐櫜櫝𣟿𣟧櫬櫱櫲櫳櫽 f490:𣠤欋欏欐欑𣠽欗㰦欯歊歘歬歵歺殁殛 \
f4a0:殮𣪘殽殾毇毈毉毚毦毧毮毱氂氊氎氵 f4b0:氶氺𣱿氿汍汛汭沄沉㳃沔沕沗沭泂泐 \
f4c0:㳒泖泚泜泩泬泭𣴀洀洊洤洦洧汧洯洼 f4d0:浛浞浠浰涀涁涊涍涑涘𣵀渗𣷺𣷹𣷓涫 \
f4e0:涮涴淂洴淈淎淏淐淟淩淶渶渞渢渧㴑 f4f0:渲渼湈湉湋湌湏湑湓湔湗湣㴞 \
f540:溓溧溴溿滃滊滙漵滫滹滻漊漌漘漥漶 f550:漼𣽾潒潗潚潠潨澘潽澐澖澾澟澥澯㵤 \
f560:澵濈濉濚濞濩𤂖濼瀀瀇瀊瀣𤄃瀹瀺瀼 f570:灃灇灋㶚灔灥灩灬灮灶灾炁炆炕炗 \
f580:炻𤇆炟炱𤇾烬烊烑烓烜焃焄焆焇焈焌 f590:㷀焯焱煐煊煓煞㷔熖熀熛熠熢熮熯熳 \
f5a0:𤎼燋燓燙燜爇㸅爫爫爴爸爹丬牂牓牗 f5b0:牣𤘩牮牯牸牿犎𤚥犭犮犰犱狁㹠狌㹦 \
f5c0:㹨狳狺猇猒猘猙㺃猹猬猱猳猽獒㺔獫 f5d0:獬𤢖獮獯獱獷玁玅玊玔玘玜玞玥玨玵 \
f5e0:玷玹玼玿珅珋珡珧珹琓珺琁琤琱琹瑓 f5f0:瑀瑃瑍瑒瑝瑱璁璅璈𤩍璒璗璙 \
f640:璠璡璥璪璫璹璻璺瓖瓘瓞瓯瓫𤭖瓺𤭯 f650:甠甤甪㽗𤰖甽甾畀畈畎畐畒畬畲畱畺 \
f660:畽畾疁𤴔疌㽵疢㽷疰疷疿痀痆痏痓痝 f670:痟痠痧痬痮痱痹瘃瘘瘇瘏㾮𤸎瘓瘛 \
f680:瘜𤸷瘥瘨瘼瘳𤹪㿉癁𤺋癉癕㿗癮皕皜 f690:皡皠皧皨皯𥁊盉𥁕盨盬𥄢眗眚眭眵𥆩 \
f6a0:䀹𥇥𥇍睘睠睪𥈞睲睼睽𥉌䁘瞚瞟瞢瞤 f6b0:瞩矞矟矤矦矪矬䂓矰矴矻𥐮砅砆砉砍 \
f6c0:砙砡砬硇硤硪𥓙碊碔碤碝碞碟碻磈磌 f6d0:磎磕磠磡磦磹磺磻磾𥖧礐礛礰礥礻祊 \
f6e0:祘祛䄅祧祲禔禕禖禛禡禩禴离秂秇秌 f6f0:种秖䅈𥞩𥞴䅏稊稑稕稛稞䅣稭 \
f740:稸穇穌穖穙穜穟穠穧穪穵穸窂窊窐窣 f750:窬𥧔䆴窹窼窾䆿竌竑竧竨竴𥫤𥫣笇𥫱 \
f760:笽笧笪笮笯笱䇦䇳筿筁䇮筕筹筤筦筩 f770:筳𥮲䈇箐箑箛䈎箯箵箼篅篊𥱋𥱤篔 \
f780:篖篚篪篰簃簋簎簏簦籅籊籑籗籞籡籩 f790:籮籯籰𥸮𥹖𥹥粦𥹢粶粷粿𥻘糄𥻂糈糍 \
f7a0:𥻨糗𥼣糦糫𥽜糵紃紉䋆紒紞𥿠𥿔紽紾 f7b0:絀絇𦀌𥿻䋖絙絚絪絰䋝絿𦀗綆綈綌綗 \
f7c0:𦁠綝綧綪綶綷緀緗緙緦緱緹䌂𦃭縉縐 f7d0:縗縝縠縧縬繅繳繵繾纆纇䌫纑纘纚䍃 \
f7e0:缼缻缾罃罄罏㓁𦉰罒𦊆罡罣罤罭罽罾 f7f0:𦍌羐养𣴎羖羜羭𦐂翃翏翣翥翯 \
f840:翲耂耊耈耎耑耖耤耬耰聃聦聱聵聻肙 f850:肜肤肧肸𦙾胅胕胘胦𦚰脍胵胻䏮脵脖 \
f860:脞䏰脤脧脬𦜝脽䐈腩䐗膁䐜膄膅䐢膘 f870:膲臁臃臖臛𦣝臤𦣪臬𦥑臽臿𦥯舄𦧝 \
f880:舙舡舢𦨞舲舴舼艆艉艅𦩘艋䑶艏䑺艗 f890:𦪌艜艣𦪷艹艹艹䒑艽艿芃芊芓芧芨芲 \
f8a0:芴芺芼苢苨苷茇茈茌荔茛茝茰茼荄荗 f8b0:䒾荿䓔䒳莍莔莕莛莝菉菐菔菝菥菹萏 \
f8c0:萑萕𦱳萗萹葊葏葑葒葙葚葜𦳝葥葶葸 f8d0:葼蒁䔍蓜蒗蒦蒾䔈蓎蓏蓓𦹥蓧蓪蓯蓰 \
f8e0:蓱蓺蓽蔌蔛蔤蔥蔫蔴蕏蕯䔥䕃蔾蕑蕓 f8f0:蕞蕡蕢𦾔蕻蕽蕿薁薆薓薝薟𦿸 \
f940:𦿶𦿷薷薼藇藊藘藙藟藡藦藶蘀蘑蘞蘡 f950:蘤蘧𧄍蘹蘼𧄹虀蘒虓虖虯虷虺蚇蚉蚍 \
f960:蚑蚜蚝蚨﨡蚱蚳蛁蛃蛑蛕蛗蛣蛦䖸蜅 f970:蜇蜎蜐蜓蜙蜟蜡蜣蜱蜺蜾蝀蝃蝑蝘 \
f980:蝤蝥蝲蝼𧏛𧏚螧螉螋螓螠𧏾䗥螾𧐐蟁 f990:蟎蟵蟟𧑉蟣蟥蟦蟪蟫蟭蠁蠃蠋蠓蠨蠮 \
f9a0:蠲蠼䘏衊衘衟衤𧘕𧘔衩𧘱衯袠袼袽袾 f9b0:裀裒𧚓裑裓裛裰裱䙁褁𧜎褷𧜣襂襅襉 \
f9c0:𧝒䙥襢覀覉覐覟覰覷觖觘觫䚡觱觳觽 f9d0:觿䚯訑訔𧦅訡訵訾詅詍詘誮誐誷誾諗 \
f9e0:諼𧪄謊謅謍謜謟謭譃䜌譑譞譶譿讁讋 f9f0:讔讕讜讞谹𧮳谽𧮾𧯇豅豇豏豔 \
fa40:豗豩豭豳𧲸貓貒貙䝤貛貤賖賕賙𧶠賰 fa50:賱𧸐贉贎赬趄趕趦𧾷跆跈跙跬踌䟽跽 \
fa60:踆𨂊踔踖踡踢踧𨂻䠖踶踹蹋蹔蹢蹬蹭 fa70:蹯躘躞躮躳躵躶躻𨊂軑軔䡎軹𨋳輀 \
fa80:輈輗輫轀轊轘𨐌辤辴辶辶𨑕迁迆﨤迊 fa90:迍迓迕迠迱迵迻适逌逷𨕫遃遄遝𨗈𨗉 \
faa0:邅邌邐阝邡䢵邰邶郃郈𨛗郜郟𨛺郶郲 fab0:鄀郫郾郿鄄鄆鄘鄜鄞鄷鄹鄺酆酇酗酙 \
fac0:酡酤酴酹醅醎醨醮醳醶釃釄釚𨥉𨥆釬 fad0:釮鈁鈊鈖鈗𨥫鈳鉂鉇鉊鉎鉑鉖鉙鉠鉡 \
fae0:鉥鉧鉨𨦇𨦈鉼鉽鉿銉銍銗銙銟銧銫𨦺 faf0:𨦻銲銿鋀鋆鋎鋐鋗鋙鋥鋧錑𨨞 \
fb40:𨨩鋷鋹鋻錂錍錕錝錞錧錩𨩱𨩃鍇鍑鍗 fb50:鍚鍫鍱鍳鎡𨪙𨫍鎈鎋鎏鎞鏵𨫤𨫝鏱鏁 \
fb60:鏇鏜鏢鏧鐉鐏鐖鐗鏻鐲鐴鐻鑅𨯁𨯯鑭 fb70:鑯镸镹閆閌閍𨴐閫閴𨵱闈𨷻𨸟阬阳 \
fb80:阴𨸶阼陁陡𨺉隂𨻫隚𨼲䧧隩隯隳隺隽 fb90:䧺𨿸雘雚雝䨄霔霣䨩霶靁靇靕靗靛靪 \
fba0:𩊠𩊱鞖鞚鞞鞢鞱鞲鞾韌韑韔韘韙韡韱 fbb0:頄頍頎頔頖䪼𩒐頣頲頳頥顇顦颫颭颰 \
fbc0:𩗏颷颸颻颼颿飂飇飋飠𩙿飡飣飥飪飰 fbd0:飱飳餈䬻𩛰餖餗𩜙餚餛餜𩝐餱餲餳餺 \
fbe0:餻餼饀饁饆饍饎饜饟饠馣馦馹馽馿駃 fbf0:駉駔駙駞𩣆駰駹駼騊騑騖騚騠 \
fc40:騱騶驄驌驘䯂骯䯊骷䯒骹𩩲髆髐髒髕 fc50:䯨髜髠髥髩鬃鬌鬐鬒鬖鬜鬫鬳鬽䰠魋 \
fc60:魣魥魫魬魳魶魷鮦鮬鮱𩷛𩸽鮲鮸鮾鯇 fc70:鯳鯘鯝鯧鯪鯫鯯鯮𩸕鯺𩺊鯷𩹉鰖鰘 \
fc80:鰙鰚鰝鰢鰧鰩鰪𩻄鰱鰶鰷鱅鱜𩻩鱉鱊 fc90:𩻛鱔鱘鱛鱝鱟鱩鱪鱫鱭鱮鱰鱲鱵鱺鳦 \
fca0:鳲鴋鴂𩿎鴑鴗鴘𪀯䳄𪀚鴲䳑鵂鵊鵟鵢 fcb0:𪃹鵩鵫𪂂鵳鵶鵷鵾鶄鶍鶙鶡鶿鶵鶹鶽 \
fcc0:鷃鷇鷉鷖鷚鷟鷠鷣鷴䴇鸊鸂鸍鸙鸜鸝 fcd0:鹻𢈘麀麅麛麨𪎌麽𪐷黟黧黮黿鼂䵷鼃 \
fce0:鼗鼙鼯鼷鼺鼽齁齅齆齓齕齘𪗱齝𪘂齩 fcf0:𪘚齭齰齵𪚲 ", "\
82f5=か\u309a 82f6=き\u309a 82f7=く\u309a 82f8=け\u309a 82f9=こ\u309a 8397=カ\u309a 8398=キ\u309a \
8399=ク\u309a 839a=ケ\u309a 839b=コ\u309a 839c=セ\u309a 839d=ツ\u309a 839e=ト\u309a 83f6=ㇷ\u309a \
8663=æ\u0300 8667=ɔ\u0300 8668=ɔ\u0301 8669=ʌ\u0300 866a=ʌ\u0301 866b=ə\u0300 866c=ə\u0301 866d=ɚ\u0300 \
866e=ɚ\u0301 8685=˩˥ 8686=˥˩ "),
"shift_jisx0213": ("shift_jis_2004", "\
879f-879f 889e-889e 9873-9873 989e-989e eaa5-eaa5 eff8-effc fc5a:鬝 ", "\
82f5=か\u309a 82f6=き\u309a 82f7=く\u309a 82f8=け\u309a 82f9=こ\u309a 8397=カ\u309a 8398=キ\u309a \
8399=ク\u309a 839a=ケ\u309a 839b=コ\u309a 839c=セ\u309a 839d=ツ\u309a 839e=ト\u309a 83f6=ㇷ\u309a \
8663=æ\u0300 8667=ɔ\u0300 8668=ɔ\u0301 8669=ʌ\u0300 866a=ʌ\u0301 866b=ə\u0300 866c=ə\u0301 866d=ɚ\u0300 \
866e=ɚ\u0301 8685=˩˥ 8686=˥˩ "),
"euc_jp": ("EUC-JP", "\
ada1-adfc f9a1-fcfe a1c1:〜‖ a1dd:− a1f1:¢£ a2cc:¬ 8fa2b7:~ ", "\
5c<¥ 7e<‾ "),
"euc_jis_2004": ("euc_jp", "\
a2af:＇＂－～〳〴〵〻〼ヿゟ a2c2:⊄⊅⊊⊋∉∅⌅⌆ a2d1:⊕⊖⊗∥∦⦅⦆〘〙〖〗 a2eb:≢≃≅≈≶≷↔ a2fa:♮♫♬♩ \
a3a1:▷▶◁◀↗↘↖↙⇄⇨⇦⇧⇩⤴⤵ a3ba:⦿◉〽﹆﹅◦• a3db:∓ℵℏ㏋ℓ℧ a3fb:゠–⧺⧻ a4f4:ゔゕゖ a6b9:♤♠♢♦♡♥♧♣ \
a6d9:ς⓵⓶⓷⓸⓹⓺⓻⓼⓽⓾☖☗〠☎☀ a6e9:☁☂☃♨▱ㇰㇱㇲㇳㇴㇵㇶㇷㇸㇹ a6f9+6:ㇺ a7c2+f:⎾ a7f2:ヷヸヹヺ⋚⋛⅓⅔⅕✓⌘␣⏎ \
a8c1:㉑㉒㉓㉔㉕㉖㉗㉘㉙㉚㉛㉜㉝㉞㉟㊱ a8d1:㊲㊳㊴㊵㊶㊷㊸㊹㊺㊻㊼㊽㊾㊿ a8e7:◐◑◒◓‼⁇⁈⁉ǍǎǐḾḿǸǹǑ a8f7:ǒǔǖǘǚǜ \
a9a1:€\xa0¡¤¦©ª«\xad®¯²³·¸¹ a9b1:º»¼½¾¿ÀÁÂÃÄÅÆÇÈÉ a9c1:ÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚ a9d1:ÛÜÝÞßàáâãäåæçèéê \
a9e1:ëìíîïðñòóôõöøùúû a9f1:üýþÿĀĪŪĒŌāīūēō aaa1:Ą˘ŁĽŚŠŞŤŹŽŻą˛łľś aab1:ˇšşťź˝žżŔĂĹĆČĘĚĎ \
aac1:ŃŇŐŘŮŰŢŕăĺćčęěďđ aad1:ńňőřůűţ˙ĈĜĤĴŜŬĉĝ aae1:ĥĵŝŭɱʋɾʃʒɬɮɹʈɖɳɽ aaf1:ʂʐɻɭɟɲʝʎɡŋɰʁħʕ \
aba1:ʔɦʘǂɓɗʄɠƓœŒɨʉɘɵə abb1:ɜɞɐɯʊɤʌɔɑɒʍɥʢʡɕʑ abc1:ɺɧɚ abc5:ǽὰά \
abd0:ὲέ\u0361ˈˌːˑ\u0306‿\u030b\u0301\u0304\u0300\u030f\u030c\u0302 abe0:˥˦˧˨˩ \
abe7:\u0325\u032c\u0339\u031c\u031f\u0320\u0308\u033d\u0329\u032f˞\u0324\u0330\u033c\u0334\u031d \
abf7:\u031e\u0318\u0319\u032a\u033a\u033b\u0303\u031a aca1:❶❷❸❹❺❻❼❽❾❿⓫⓬⓭⓮⓯⓰ acb1:⓱⓲⓳⓴ⅰⅱⅲⅳⅴⅵⅶⅷⅸⅹⅺⅻ \
acc1:ⓐⓑⓒⓓⓔⓕⓖⓗⓘⓙⓚⓛⓜⓝⓞⓟ acd1:ⓠⓡⓢⓣⓤⓥⓦⓧⓨⓩ㋐㋑㋒㋓㋔㋕ ace1:㋖㋗㋘㋙㋚㋛㋜㋝㋞㋟㋠㋡㋢㋣㋺㋩ acf1:㋥㋭㋬ \
acfd:⁑⁂ ada1:①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯ adb1:⑰⑱⑲⑳ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪ㍉ adc1:㌔㌢㍍㌘㌧㌃㌶㍑㍗㌍㌦㌣㌫㍊㌻㎜ \
add1:㎝㎞㎎㎏㏄㎡Ⅻ addf:㍻〝〟№㏍℡㊤㊥㊦㊧㊨㈱㈲㈹㍾㍽ adef:㍼ adf3:∮ adf8:∟⊿ adfd:❖☞ \
aea1:俱𠀋㐂丨丯丰亍仡份仿伃伋你佈佉佖 aeb1:佟佪佬佾侊侔侗侮俉俠倁倂倎倘倧倮 \
aec1:偀倻偁傔僌僲僐僦僧儆儃儋儞儵兊免 aed1:兕兗㒵冝凃凊凞凢凮刁㓛刓刕剉剗剡 \
aee1:劓勈勉勌勐勖勛勤勰勻匀匇匜卑卡卣 aef1:卽厓厝厲吒吧呍咜呫呴呿咈咖咡 \
afa1:咩哆哿唎唫唵啐啞喁喆喎喝喭嗎嘆嘈 afb1:嘎嘻噉噶噦器噯噱噲嚙嚞嚩嚬嚳囉囊 \
afc1:圊𡈽圡圯圳圴坰坷坼垜﨏𡌛垸埇埈埏 afd1:埤埭埵埶埿堉塚塡塤塀塼墉增墨墩𡑮 \
afe1:壒壎壔壚壠壩夌虁奝奭妋妒妤姃姒姝 aff1:娓娣婧婭婷婾媄媞媧嫄𡢽嬙嬥剝 \
cfd4:𠮟孁孖孽宓寘寬尒尞尣尫㞍屢層屮𡚴 cfe4:屺岏岟岣岪岺峋峐峒峴𡸴㟢崍崧﨑嵆 cff4:嵇嵓嵊嵭嶁嶠嶤嶧嶸巋吞 \
f4a7:噓巢帔帘幘幞庾廊廋廹开异弇弝弣弴 f4b7:弶弽彀彅彔彘彤彧彽徉徜徧徯徵德忉 \
f4c7:忞忡忩怍怔怘怳怵恇悔悝悞惋惔惕惝 f4d7:惸愜愫愰愷慨憍憎憼憹懲戢戾扃扖扚 \
f4e7:扯抅拄拖拼挊挘挹捃捥捼揥揭揵搐搔 f4f7:搢摹摑摠摭擎撾撿 f5a1:擄擊擐擷擻攢攩敏敧斝既昀昉昕昞昺 \
f5b1:昢昤昫昰昱昳曻晈晌𣇄晙晚晡晥晳晷 f5c1:晸暍暑暠暲暻曆曈㬢曛曨曺朓朗朳杦 \
f5d1:杇杈杻极枓枘枛枻柹柀柗柼栁桒栝栬 f5e1:栱桛桲桵梅梣梥梲棈棐棨棭棰棱棼椊 \
f5f1:楉𣗄椵楂楗楣楤楨榀﨔榥榭槏㮶 f6a1:㯃槢槩槪槵槶樏樕𣜿樻樾橅橐橖橛橫 \
f6b1:橳𣝣檉檔檝檞檥櫤櫧㰏欄欛欞欬欵歆 f6c1:歖歠步歧歷殂殩殭殺每毖毗毿氅氐氳 \
f6d1:汙汜沪汴汶沅沆沘沜泻泆泔泠泫泮𣳾 f6e1:洄洎洮洱洹洿浘浥海涂涇涉涔涪涬涿 \
f6f1:淄淖淚淛淝淼渚渴湄湜湞溫溱滁 f7a1:滇滎漐漚漢漪漯漳潑潙潞潡潢潾澈澌 \
f7b1:澍澔澠澧澶澼濇濊濹濰濵瀅瀆瀨灊灝 f7c1:灞灎灤灵炅炤炫炷烔烘烤焏焫焞焠焮 \
f7d1:焰煆煇煑煮煒煜煠煨凞熅熇熒燁熺燄 f7e1:燾爀爕牕牖㸿犍犛犾狀狻𤟱猧猨猪獐 \
f7f1:獦獼玕玟玠玢玦玫珉珏珖珙珣珩 f8a1:琇琊琚琛琢琦琨琪琫琬琮琯琰瑄瑆瑇 \
f8b1:瑋瑗瑢瑫瑭璆璇璉璘璜璟璣璐璦璨璩 f8c1:璵璿瓈瓉瓚瓿甁甗甯畯畹疒㽲痎痤瘀 \
f8d1:瘂瘈瘕瘖瘙瘞瘭瘵癃癋癤癥癭癯癱皁 f8e1:皛皝皞皦皪皶盅盌盎盔盦盱盼眊眙眴 \
f8f1:眶睆睍睎睜睟睢睺瞀瞔瞪矠砭𥒎 f9a1:硃硎硏硑硨确碑碰𥔎碭磤磲礀磷礜礮 \
f9b1:礱礴社祉祅祆祈祐祖祜祝神祥祹禍禎 f9c1:福禘禱禸秈秊𥝱秔秞秫秭稃穀稹穝穭 \
f9d1:突窅窠𥧄窳窻竎竫竽笒笭笻筇筎筠筭 f9e1:筯筲箞節篗篙簁簱簞簠簳簶䉤𥶡籙籭 \
f9f1:籹粏粔粠粼糕糙糝紇紈紓紝紣紱 faa1:絁絈絓絜絺綃綋綠綦緂緌緖緣練縨縈 \
fab1:縑縕繁繇繒繡纊纍罇署羑羗羿翎翛翟 fac1:翬翮翺者耔耦耵耷耼胊胗胠胳脘腊腠 \
fad1:腧腨腭膻臊臏臗臭䑓䑛艠艴𦫿芎芡芣 fae1:芤芩芮芷芾芿苆苕苽苾茀茁荢茢茭茺 \
faf1:荃荇荑荕荽莆莒莘莧莩莿菀菇菏 fba1:菑菡菪萁萆萊著葈葟葰葳蒅蒞蒯蒴蒺 \
fbb1:蓀蓂𦹀蔲蔞蔣蔯蕙蕤﨟薭蕺薌薏薢薰 fbc1:藋藎藭蘒藿蘄蘅蘐𧃴蘘蘩蘸虗虛虜虢 \
fbd1:䖝虬虵蚘蚸蛺蛼蛽蜋蝱螇螈螬螭螵䗪 fbe1:蟖蟬蠆蠊蠐蠔蠟袘袪裊裎𧚄裵褜褐褘 \
fbf1:褙褚褧褰褲褹襀覔視觔觥觶訒訕 fca1:訢訷詇詎詝詡詵詹誧諐諟諴諶諸謁謹 \
fcb1:譆譔譙譩讝豉豨賓賡賴賸賾贈贒贛趯 fcc1:跎跑跗踠踣踽蹰蹻𨉷軀䡄軺輞輭輶轔 \
fcd1:𨏍辦辵迤迨迮逈逭逸邈邕邗邙邛邢邳 fce1:邾郄郅郇郗郝郞郯郴都鄔鄕鄖鄢鄣鄧 \
fcf1:鄯鄱鄴鄽酈酛醃醞醬醱醼釗釻釤 fda1:釥釭釱鈇鈐鈸鈹鈺鈼鉀鉃鉏鉸銈鋂鋋 \
fdb1:鋌鋓鋠鋿錄錟錡錥鍈鍉鍊鍤鍥鍪鍰鎛 fdc1:鎣鎺鏆鏞鏟鐄鏽鐳鑊鑣鑫鑱鑲閎閟閦 \
fdd1:閩閬閶閽闋闐闓䦰闚闞陘隄隆隝隤隥 fde1:雒雞難雩雯霳霻靍靎靏靚靮靳鞕鞮鞺 \
fdf1:韁韉韞韛韴響頊頞頫頰頻顒顓顖 fea1:顗顙顚類顥顬颺飈飧饘馞騂騃騤騭騮 \
feb1:騸驊驎驒骶髁髃髎髖髹鬂鬈鬠䰗鬭魞 fec1:魹魦魲魵鮄鮊鮏鮞鮧鯁鯎鯥鯸鯽鰀鰣 \
fed1:鱁鱏鱐鱓鱣鱥鱷鴝鴞鵃鵇鵒鵣鵰鵼鶊 fee1:鶖鷀鶬鶼鷗𪆐鷧鸇鸕鹼麞麤麬麯麴麵 \
fef1:黃黑鼐鼹齗龐龔龗龢姸屛幷瘦繫 8fa1a1:𠂉丂丏丒丩丫丮乀乇么𠂢乑㐆𠂤乚乩 \
8fa1b1:亝㐬㐮亹亻𠆢亼仃仈仐仫仚仱仵伀伖 8fa1c1:佤伷伾佔佘𠈓佷佸佺佽侂侅侒侚俦侲 \
8fa1d1:侾俅俋俏俒㑪俲倀倐倓倜倞倢㑨偂偆 8fa1e1:偎偓偗偣偦偪偰傣傈傒傓傕傖傜傪𠌫 \
8fa1f1:傱傺傻僄僇僳𠎁僎𠍱僔僙僡僩㒒 8fa3a1:儈𠏹儗儛𠑊兠𠔉关冃冋㒼冘冣冭㓇冼 \
8fa3b1:𠗖𠘨凳凴刂划刖𠝏剕剜剬剷劄劂𠠇劘 8fa3c1:𠠺劤劦劯劺劻勊㔟勑𠢹勷匊匋匤匵匾 \
8fa3d1:卂𠥼𠦝卧卬卺厤厴𠫓厷叀𠬝㕝㕞叕叚 8fa3e1:㕣叴叵呕吤吨㕮呃呢呦呬咊咍咕咠咦 \
8fa3f1:咭咮咷咺咿哃𠵅哬哯哱哳唀唁唉 8fa4a1:唼啁㖦啇啊㖨啠啡啤𠷡啽喂喈喑㗅嗒 \
8fa4b1:𠺕𠹭喿嗉嗌嗑嗝㗚嗢𠹤嗩嘨𠽟嘇嘐嘰 8fa4c1:嘷㗴嘽嘿噀噇噞噠噭㘅嚈嚌嚕嚚嚝嚨 \
8fa4d1:嚭嚲囅囍囟囨囶囷𡈁圕圣𡉕圩𡉻坅坆 8fa4e1:坌坍𡉴坨坯坳坴坵坻𡋤𡋗垬垚垝垞垨 \
8fa4f1:埗𡋽埌𡌶𡍄埞埦埰㙊埸埻埽堄堞 8fa5a1:堠堧堲堹𡏄塉塌塧墊墋墍墏墐墔墝墪 \
8fa5b1:墱𡑭壃壍壢壳壴夅夆夋复夔夤𡗗㚑夽 8fa5c1:㚙奆㚖𦰩奛奟𡙇奵奶奼妟妮妼姈姍姞 \
8fa5d1:姣姤姧姮𡜆𡝂㛏娌娍娗娧娭婕婥婺媋 8fa5e1:媜媟媠媢媱媳媵媺媿嫚嫜嫠嫥嫰嫮嫵 \
8fa5f1:嬀嬈嬗嬴嬭孌孒孨孯孼孿宁宄𡧃 8fa8a1:宖宬㝡寀㝢寎寖㝬㝫寱寽㝵尃尩尰𡱖 \
8fa8b1:屟屣屧屨屩屰𡴭𡵅屼𡵸𡵢岈岊㟁𡶡𡶜 8fa8c1:岠岢岦岧𡶒岭岵𡶷峉𡷠𡸳崆崐崫崝崠 \
8fa8d1:崤崦崱崹嵂㟨嵡嵪㟴嵰𡼞㟽嶈㠀嶒嶔 8fa8e1:嶗嶙嶰嶲嶴𡽶嶹巑巗巘巠𡿺巤巩㠯帀 \
8fa8f1:㠶帒帕㡀帟帮帾幉㡜幖㡡幫幬幭 8faca1:幮𢅻庥庪庬庹庿廆廒廙𢌞廽弈弎弜𢎭 \
8facb1:弞彇彣彲彾徏徢徤徸忄㣺忇忋忒忓忔 8facc1:忢忮忯忳忼㤗怗怢怤㤚恌恿悊悕您𢛳 \
8facd1:悰悱悾惈惙惛惮惲惵愐愒愓愙愞愺㥯 8face1:慁慆慠慼𢡛憒憓憗憘憥憨憭𢢫懕懝懟 \
8facf1:懵𢦏戕戣戩扆扌扑扒扡扤扻扭扳 8fada1:抙抦拕𢪸拽挃挍挐𢭏𢭐挲挵挻挼捁捄 \
8fadb1:捎𢭆捙𢰝𢮦捬掄掙𢰤掔掽揷揔揕揜揠 8fadc1:揫揬揲搉搞搥搩搯摚摛摝摳摽撇撑撝 \
8fadd1:撟擋擌擕擗𢷡擤擥擿攄㩮攏攔攖㩳攞 8fade1:攲敄敔敫敺斁斄斅斊斲斵斸斿旂旉旔 \
8fadf1:㫖旲旹旼昄昈昡昪晅晑晎㫪𣇃晗 8faea1:晛晣𣇵𣆶晪晫晬晭晻暀暐暒暙㬎暭暱 \
8faeb1:暵㬚暿㬜曬㫗朁朅朒𣍲朙𣏓𣏒杌杍杔 8faec1:杝𣏐𣏤𣏕杴杶𣏚枒𣏟荣栐枰枲柃柈柒 \
8faed1:柙柛柰柷𣑊𣑑𣑋栘栟栭𣑥栳栻栾桄桅 8faee1:桉桌桕桗㭷桫桮桺桼梂梐梖㭭梘梙梚 \
8faef1:梜梪梫梴梻棻𣓤𣕚﨓棃棅棌棏棖 8fafa1:棙棤棥棬棷椃椇㮇㮈𣖔椻㮍楆楩楬楲 \
8fafb1:楺楿榒㮤榖榘榦榰榷榺榼槀槑槖𣘹𣙇 8fafc1:樰𣘸𣘺槣槮槯槳㯍槴槾樑樚樝𣜜樲樳 \
8fafd1:樴樿橆橉橺橎橒橤𣜌橾檃檋㯰檑檟檡 8fafe1:𣝤檫檽櫆櫔櫐櫜櫝𣟿𣟧櫬櫱櫲櫳櫽𣠤 \
8faff1:欋欏欐欑𣠽欗㰦欯歊歘歬歵歺殁 8feea1:殛殮𣪘殽殾毇毈毉毚毦毧毮毱氂氊氎 \
8feeb1:氵氶氺𣱿氿汍汛汭沄沉㳃沔沕沗沭泂 8feec1:泐㳒泖泚泜泩泬泭𣴀洀洊洤洦洧汧洯 \
8feed1:洼浛浞浠浰涀涁涊涍涑涘𣵀渗𣷺𣷹𣷓 8feee1:涫涮涴淂洴淈淎淏淐淟淩淶渶渞渢渧 \
8feef1:㴑渲渼湈湉湋湌湏湑湓湔湗湣㴞 8fefa1:溓溧溴溿滃滊滙漵滫滹滻漊漌漘漥漶 \
8fefb1:漼𣽾潒潗潚潠潨澘潽澐澖澾澟澥澯㵤 8fefc1:澵濈濉濚濞濩𤂖濼瀀瀇瀊瀣𤄃瀹瀺瀼 \
8fefd1:灃灇灋㶚灔灥灩灬灮灶灾炁炆炕炗炻 8fefe1:𤇆炟炱𤇾烬烊烑烓烜焃焄焆焇焈焌㷀 \
8feff1:焯焱煐煊煓煞㷔熖熀熛熠熢熮熯 8ff0a1:熳𤎼燋燓燙燜爇㸅爫爫爴爸爹丬牂牓 \
8ff0b1:牗牣𤘩牮牯牸牿犎𤚥犭犮犰犱狁㹠狌 8ff0c1:㹦㹨狳狺猇猒猘猙㺃猹猬猱猳猽獒㺔 \
8ff0d1:獫獬𤢖獮獯獱獷玁玅玊玔玘玜玞玥玨 8ff0e1:玵玷玹玼玿珅珋珡珧珹琓珺琁琤琱琹 \
8ff0f1:瑓瑀瑃瑍瑒瑝瑱璁璅璈𤩍璒璗璙 8ff1a1:璠璡璥璪璫璹璻璺瓖瓘瓞瓯瓫𤭖瓺𤭯 \
8ff1b1:甠甤甪㽗𤰖甽甾畀畈畎畐畒畬畲畱畺 8ff1c1:畽畾疁𤴔疌㽵疢㽷疰疷疿痀痆痏痓痝 \
8ff1d1:痟痠痧痬痮痱痹瘃瘘瘇瘏㾮𤸎瘓瘛瘜 8ff1e1:𤸷瘥瘨瘼瘳𤹪㿉癁𤺋癉癕㿗癮皕皜皡 \
8ff1f1:皠皧皨皯𥁊盉𥁕盨盬𥄢眗眚眭眵 8ff2a1:𥆩䀹𥇥𥇍睘睠睪𥈞睲睼睽𥉌䁘瞚瞟瞢 \
8ff2b1:瞤瞩矞矟矤矦矪矬䂓矰矴矻𥐮砅砆砉 8ff2c1:砍砙砡砬硇硤硪𥓙碊碔碤碝碞碟碻磈 \
8ff2d1:磌磎磕磠磡磦磹磺磻磾𥖧礐礛礰礥礻 8ff2e1:祊祘祛䄅祧祲禔禕禖禛禡禩禴离秂秇 \
8ff2f1:秌种秖䅈𥞩𥞴䅏稊稑稕稛稞䅣稭 8ff3a1:稸穇穌穖穙穜穟穠穧穪穵穸窂窊窐窣 \
8ff3b1:窬𥧔䆴窹窼窾䆿竌竑竧竨竴𥫤𥫣笇𥫱 8ff3c1:笽笧笪笮笯笱䇦䇳筿筁䇮筕筹筤筦筩 \
8ff3d1:筳𥮲䈇箐箑箛䈎箯箵箼篅篊𥱋𥱤篔篖 8ff3e1:篚篪篰簃簋簎簏簦籅籊籑籗籞籡籩籮 \
8ff3f1:籯籰𥸮𥹖𥹥粦𥹢粶粷粿𥻘糄𥻂糈 8ff4a1:糍𥻨糗𥼣糦糫𥽜糵紃紉䋆紒紞𥿠𥿔紽 \
8ff4b1:紾絀絇𦀌𥿻䋖絙絚絪絰䋝絿𦀗綆綈綌 8ff4c1:綗𦁠綝綧綪綶綷緀緗緙緦緱緹䌂𦃭縉 \
8ff4d1:縐縗縝縠縧縬繅繳繵繾纆纇䌫纑纘纚 8ff4e1:䍃缼缻缾罃罄罏㓁𦉰罒𦊆罡罣罤罭罽 \
8ff4f1:罾𦍌羐养𣴎羖羜羭𦐂翃翏翣翥翯 8ff5a1:翲耂耊耈耎耑耖耤耬耰聃聦聱聵聻肙 \
8ff5b1:肜肤肧肸𦙾胅胕胘胦𦚰脍胵胻䏮脵脖 8ff5c1:脞䏰脤脧脬𦜝脽䐈腩䐗膁䐜膄膅䐢膘 \
8ff5d1:膲臁臃臖臛𦣝臤𦣪臬𦥑臽臿𦥯舄𦧝舙 8ff5e1:舡舢𦨞舲舴舼艆艉艅𦩘艋䑶艏䑺艗𦪌 \
8ff5f1:艜艣𦪷艹艹艹䒑艽艿芃芊芓芧芨 8ff6a1:芲芴芺芼苢苨苷茇茈茌荔茛茝茰茼荄 \
8ff6b1:荗䒾荿䓔䒳莍莔莕莛莝菉菐菔菝菥菹 8ff6c1:萏萑萕𦱳萗萹葊葏葑葒葙葚葜𦳝葥葶 \
8ff6d1:葸葼蒁䔍蓜蒗蒦蒾䔈蓎蓏蓓𦹥蓧蓪蓯 8ff6e1:蓰蓱蓺蓽蔌蔛蔤蔥蔫蔴蕏蕯䔥䕃蔾蕑 \
8ff6f1:蕓蕞蕡蕢𦾔蕻蕽蕿薁薆薓薝薟𦿸 8ff7a1:𦿶𦿷薷薼藇藊藘藙藟藡藦藶蘀蘑蘞蘡 \
8ff7b1:蘤蘧𧄍蘹蘼𧄹虀蘒虓虖虯虷虺蚇蚉蚍 8ff7c1:蚑蚜蚝蚨﨡蚱蚳蛁蛃蛑蛕蛗蛣蛦䖸蜅 \
8ff7d1:蜇蜎蜐蜓蜙蜟蜡蜣蜱蜺蜾蝀蝃蝑蝘蝤 8ff7e1:蝥蝲蝼𧏛𧏚螧螉螋螓螠𧏾䗥螾𧐐蟁蟎 \
8ff7f1:蟵蟟𧑉蟣蟥蟦蟪蟫蟭蠁蠃蠋蠓蠨 8ff8a1:蠮蠲蠼䘏衊衘衟衤𧘕𧘔衩𧘱衯袠袼袽 \
8ff8b1:袾裀裒𧚓裑裓裛裰裱䙁褁𧜎褷𧜣襂襅 8ff8c1:襉𧝒䙥襢覀覉覐覟覰覷觖觘觫䚡觱觳 \
8ff8d1:觽觿䚯訑訔𧦅訡訵訾詅詍詘誮誐誷誾 8ff8e1:諗諼𧪄謊謅謍謜謟謭譃䜌譑譞譶譿讁 \
8ff8f1:讋讔讕讜讞谹𧮳谽𧮾𧯇豅豇豏豔 8ff9a1:豗豩豭豳𧲸貓貒貙䝤貛貤賖賕賙𧶠賰 \
8ff9b1:賱𧸐贉贎赬趄趕趦𧾷跆跈跙跬踌䟽跽 8ff9c1:踆𨂊踔踖踡踢踧𨂻䠖踶踹蹋蹔蹢蹬蹭 \
8ff9d1:蹯躘躞躮躳躵躶躻𨊂軑軔䡎軹𨋳輀輈 8ff9e1:輗輫轀轊轘𨐌辤辴辶辶𨑕迁迆﨤迊迍 \
8ff9f1:迓迕迠迱迵迻适逌逷𨕫遃遄遝𨗈 8ffaa1:𨗉邅邌邐阝邡䢵邰邶郃郈𨛗郜郟𨛺郶 \
8ffab1:郲鄀郫郾郿鄄鄆鄘鄜鄞鄷鄹鄺酆酇酗 8ffac1:酙酡酤酴酹醅醎醨醮醳醶釃釄釚𨥉𨥆 \
8ffad1:釬釮鈁鈊鈖鈗𨥫鈳鉂鉇鉊鉎鉑鉖鉙鉠 8ffae1:鉡鉥鉧鉨𨦇𨦈鉼鉽鉿銉銍銗銙銟銧銫 \
8ffaf1:𨦺𨦻銲銿鋀鋆鋎鋐鋗鋙鋥鋧錑𨨞 8ffba1:𨨩鋷鋹鋻錂錍錕錝錞錧錩𨩱𨩃鍇鍑鍗 \
8ffbb1:鍚鍫鍱鍳鎡𨪙𨫍鎈鎋鎏鎞鏵𨫤𨫝鏱鏁 8ffbc1:鏇鏜鏢鏧鐉鐏鐖鐗鏻鐲鐴鐻鑅𨯁𨯯鑭 \
8ffbd1:鑯镸镹閆閌閍𨴐閫閴𨵱闈𨷻𨸟阬阳阴 8ffbe1:𨸶阼陁陡𨺉隂𨻫隚𨼲䧧隩隯隳隺隽䧺 \
8ffbf1:𨿸雘雚雝䨄霔霣䨩霶靁靇靕靗靛 8ffca1:靪𩊠𩊱鞖鞚鞞鞢鞱鞲鞾韌韑韔韘韙韡 \
8ffcb1:韱頄頍頎頔頖䪼𩒐頣頲頳頥顇顦颫颭 8ffcc1:颰𩗏颷颸颻颼颿飂飇飋飠𩙿飡飣飥飪 \
8ffcd1:飰飱飳餈䬻𩛰餖餗𩜙餚餛餜𩝐餱餲餳 8ffce1:餺餻餼饀饁饆饍饎饜饟饠馣馦馹馽馿 \
8ffcf1:駃駉駔駙駞𩣆駰駹駼騊騑騖騚騠 8ffda1:騱騶驄驌驘䯂骯䯊骷䯒骹𩩲髆髐髒髕 \
8ffdb1:䯨髜髠髥髩鬃鬌鬐鬒鬖鬜鬫鬳鬽䰠魋 8ffdc1:魣魥魫魬魳魶魷鮦鮬鮱𩷛𩸽鮲鮸鮾鯇 \
8ffdd1:鯳鯘鯝鯧鯪鯫鯯鯮𩸕鯺𩺊鯷𩹉鰖鰘鰙 8ffde1:鰚鰝鰢鰧鰩鰪𩻄鰱鰶鰷鱅鱜𩻩鱉鱊𩻛 \
8ffdf1:鱔鱘鱛鱝鱟鱩鱪鱫鱭鱮鱰鱲鱵鱺 8ffea1:鳦鳲鴋鴂𩿎鴑鴗鴘𪀯䳄𪀚鴲䳑鵂鵊鵟 \
8ffeb1:鵢𪃹鵩鵫𪂂鵳鵶鵷鵾鶄鶍鶙鶡鶿鶵鶹 8ffec1:鶽鷃鷇鷉鷖鷚鷟鷠鷣鷴䴇鸊鸂鸍鸙鸜 \
8ffed1:鸝鹻𢈘麀麅麛麨𪎌麽𪐷黟黧黮黿鼂䵷 8ffee1:鼃鼗鼙鼯鼷鼺鼽齁齅齆齓齕齘𪗱齝𪘂 8ffef1:齩𪘚齭齰齵𪚲 ", "\
a4f7=か\u309a a4f8=き\u309a a4f9=く\u309a a4fa=け\u309a a4fb=こ\u309a a5f7=カ\u309a a5f8=キ\u309a \
a5f9=ク\u309a a5fa=ケ\u309a a5fb=コ\u309a a5fc=セ\u309a a5fd=ツ\u309a a5fe=ト\u309a a6f8=ㇷ\u309a \
abc4=æ\u0300 abc8=ɔ\u0300 abc9=ɔ\u0301 abca=ʌ\u0300 abcb=ʌ\u0301 abcc=ə\u0300 abcd=ə\u0301 abce=ɚ\u0300 \
abcf=ɚ\u0301 abe5=˩˥ abe6=˥˩ 8feea1<殛 8feea2<殮 8feea4<殽 8feea5<殾 8feea8<毉 8feea9<毚 8feeaa<毦 \
8feeab<毧 8feeac<毮 8feead<毱 8feeae<氂 8feeb0<氎 8feeb1<氵 8feeb2<氶 8feeb3<氺 8feeb5<氿 8feeb6<汍 \
8feeb7<汛 8feecf<汧 8feeb8<汭 8feeba<沉 8feebc<沔 8feebd<沕 8feebe<沗 8feec0<泂 8feec1<泐 8feec3<泖 \
8feec4<泚 8feec5<泜 8feec6<泩 8feec7<泬 8feecb<洊 8feecd<洦 8feece<洧 8feed0<洯 8feed1<洼 8feed3<浞 \
8feed5<浰 8feeda<涑 8feedb<涘 8feee3<涴 8feee6<淈 8feee7<淎 8feee8<淏 8feeea<淟 8feeeb<淩 8feeec<淶 \
8feeee<渞 8feeef<渢 8feef0<渧 8feef2<渲 8feeed<渶 8feef3<渼 8feef4<湈 8feef5<湉 8feef6<湋 8feef8<湏 \
8feef9<湑 8feefa<湓 8feefb<湔 8feefc<湗 8feefd<湣 8fefa1<溓 8fefa2<溧 8fefa4<溿 8fefa5<滃 8fefa6<滊 \
8fefa9<滫 8fefaa<滹 8fefab<滻 8fefac<漊 8fefad<漌 8fefae<漘 8fefb0<漶 8fefb1<漼 8fefb3<潒 8fefb4<潗 \
8fefb5<潚 8fefb7<潨 8fefb9<潽 8fefba<澐 8fefbb<澖 8fefbd<澟 8fefbe<澥 8fefbf<澯 8fefc1<澵 8fefc2<濈 \
8fefc4<濚 8fefc5<濞 8fefc6<濩 8fefc8<濼 8fefc9<瀀 8fefca<瀇 8fefcc<瀣 8fefce<瀹 8fefd0<瀼 8fefd1<灃 \
8fefd3<灋 8fefd5<灔 8fefd6<灥 8fefd8<灬 8fefd9<灮 8fefda<灶 8fefdb<灾 8fefdc<炁 8fefdd<炆 8fefde<炕 \
8fefdf<炗 8fefe3<炱 8fefe6<烊 8fefe7<烑 8fefe8<烓 8fefe9<烜 8fefea<焃 8fefeb<焄 8fefec<焆 8fefed<焇 \
8fefef<焌 8feff1<焯 8feff2<焱 8feff4<煊 8feff3<煐 8feff6<煞 8feff9<熀 8feffa<熛 8feffb<熠 8feffc<熢 \
8feffe<熯 8ff0a1<熳 8ff0a3<燋 8ff0a4<燓 8ff0a5<燙 8ff0a6<燜 8ff0a7<爇 8ff0aa<爫 8ff0ab<爴 8ff0ac<爸 \
8ff0ad<爹 8ff0af<牂 8ff0b0<牓 8ff0b2<牣 8ff0b4<牮 8ff0b5<牯 8ff0b6<牸 8ff0b7<牿 8ff0b8<犎 8ff0ba<犭 \
8ff0bb<犮 8ff0bd<犱 8ff0be<狁 8ff0c0<狌 8ff0c3<狳 8ff0c4<狺 8ff0c5<猇 8ff0c6<猒 8ff0c7<猘 8ff0c8<猙 \
8ff0cb<猬 8ff0cc<猱 8ff0ce<猽 8ff0cf<獒 8ff0d1<獫 8ff0d2<獬 8ff0d4<獮 8ff0d5<獯 8ff0d6<獱 8ff0d7<獷 \
8ff0d8<玁 8ff0d9<玅 8ff0dc<玘 8ff0dd<玜 8ff0de<玞 8ff0df<玥 8ff0e1<玵 8ff0e2<玷 8ff0e3<玹 8ff0e4<玼 \
8ff0e5<玿 8ff0e6<珅 8ff0e7<珋 8ff0e8<珡 8ff0e9<珧 8ff0ea<珹 8ff0ec<珺 8ff0ed<琁 8ff0ee<琤 8ff0ef<琱 \
8ff0f0<琹 8ff0f2<瑀 8ff0f3<瑃 8ff0f4<瑍 8ff0f5<瑒 8ff0f6<瑝 8ff0f7<瑱 8ff0f8<璁 8ff0f9<璅 8ff0fc<璒 \
8ff0fe<璙 8ff1a1<璠 8ff1a2<璡 8ff1a4<璪 8ff1a5<璫 8ff1a6<璹 8ff1a7<璻 8ff1aa<瓘 8ff1ab<瓞 8ff1ad<瓫 \
8ff1ac<瓯 8ff1af<瓺 8ff1b1<甠 8ff1b2<甤 8ff1b3<甪 8ff1b6<甽 8ff1b7<甾 8ff1b8<畀 8ff1b9<畈 8ff1ba<畎 \
8ff1bb<畐 8ff1bc<畒 8ff1bf<畱 8ff1c0<畺 8ff1c1<畽 8ff1c2<畾 8ff1c3<疁 8ff1c7<疢 8ff1cb<疿 8ff1cc<痀 \
8ff1cd<痆 8ff1ce<痏 8ff1d1<痟 8ff1d2<痠 8ff1d3<痧 8ff1d4<痬 8ff1d5<痮 8ff1d6<痱 8ff1d7<痹 8ff1d8<瘃 \
8ff1da<瘇 8ff1db<瘏 8ff1de<瘓 8ff1df<瘛 8ff1e0<瘜 8ff1e2<瘥 8ff1e5<瘳 8ff1e4<瘼 8ff1e8<癁 8ff1ea<癉 \
8ff1eb<癕 8ff1ed<癮 8ff1ee<皕 8ff1ef<皜 8ff1f1<皠 8ff1f2<皧 8ff1f3<皨 8ff1f6<盉 8ff1f8<盨 8ff1f9<盬 \
8ff1fb<眗 8ff1fc<眚 8ff1fd<眭 8ff1fe<眵 8ff2a6<睠 8ff2a7<睪 8ff2a9<睲 8ff2ab<睽 8ff2ae<瞚 8ff2af<瞟 \
8ff2b0<瞢 8ff2b3<矞 8ff2b4<矟 8ff2b5<矤 8ff2b6<矦 8ff2b7<矪 8ff2b8<矬 8ff2ba<矰 8ff2bb<矴 8ff2bc<矻 \
8ff2be<砅 8ff2bf<砆 8ff2c0<砉 8ff2c1<砍 8ff2c3<砡 8ff2c5<硇 8ff2c6<硤 8ff2c7<硪 8ff2c9<碊 8ff2ca<碔 \
8ff2cc<碝 8ff2cd<碞 8ff2ce<碟 8ff2cb<碤 8ff2cf<碻 8ff2d0<磈 8ff2d1<磌 8ff2d2<磎 8ff2d3<磕 8ff2d4<磠 \
8ff2d5<磡 8ff2d6<磦 8ff2d8<磺 8ff2d9<磻 8ff2dc<礐 8ff2df<礥 8ff2e0<礻 8ff2e1<祊 8ff2e2<祘 8ff2e3<祛 \
8ff2e5<祧 8ff2e6<祲 8ff2e7<禔 8ff2e8<禕 8ff2e9<禖 8ff2ea<禛 8ff2eb<禡 8ff2ec<禩 8ff2ed<禴 8ff2ee<离 \
8ff2ef<秂 8ff2f0<秇 8ff2f3<秖 8ff2f8<稊 8ff2f9<稑 8ff2fa<稕 8ff2fb<稛 8ff2fc<稞 8ff2fe<稭 8ff3a1<稸 \
8ff3a2<穇 8ff3a3<穌 8ff3a4<穖 8ff3a5<穙 8ff3a6<穜 8ff3a7<穟 8ff3a8<穠 8ff3a9<穧 8ff3aa<穪 8ff3ab<穵 \
8ff3ac<穸 8ff3ad<窂 8ff3ae<窊 8ff3af<窐 8ff3b0<窣 8ff3b1<窬 8ff3b4<窹 8ff3b5<窼 8ff3b8<竌 8ff3b9<竑 \
8ff3bb<竨 8ff3bc<竴 8ff3bf<笇 8ff3c2<笧 8ff3c3<笪 8ff3c4<笮 8ff3c5<笯 8ff3c6<笱 8ff3c1<笽 8ff3ca<筁 \
8ff3cc<筕 8ff3ce<筤 8ff3cf<筦 8ff3d0<筩 8ff3d1<筳 8ff3d4<箐 8ff3d5<箑 8ff3d6<箛 8ff3d8<箯 8ff3d9<箵 \
8ff3da<箼 8ff3db<篅 8ff3dc<篊 8ff3df<篔 8ff3e0<篖 8ff3e1<篚 8ff3e2<篪 8ff3e4<簃 8ff3e5<簋 8ff3e6<簎 \
8ff3e7<簏 8ff3e8<簦 8ff3ea<籊 8ff3eb<籑 8ff3ed<籞 8ff3ee<籡 8ff3ef<籩 8ff3f0<籮 8ff3f2<籰 8ff3f6<粦 \
8ff3f8<粶 8ff3f9<粷 8ff3fa<粿 8ff3fc<糄 8ff3fe<糈 8ff4a1<糍 8ff4a3<糗 8ff4a5<糦 8ff4a6<糫 8ff4a8<糵 \
8ff4a9<紃 8ff4aa<紉 8ff4ac<紒 8ff4ad<紞 8ff4b0<紽 8ff4b1<紾 8ff4b2<絀 8ff4b3<絇 8ff4b7<絙 8ff4b8<絚 \
8ff4b9<絪 8ff4ba<絰 8ff4bc<絿 8ff4be<綆 8ff4bf<綈 8ff4c0<綌 8ff4c1<綗 8ff4c3<綝 8ff4c4<綧 8ff4c5<綪 \
8ff4c6<綶 8ff4c7<綷 8ff4c9<緗 8ff4ca<緙 8ff4cb<緦 8ff4cc<緱 8ff4cd<緹 8ff4d1<縐 8ff4d2<縗 8ff4d3<縝 \
8ff4d4<縠 8ff4d5<縧 8ff4d6<縬 8ff4d7<繅 8ff4d8<繳 8ff4da<繾 8ff4db<纆 8ff4dc<纇 8ff4de<纑 8ff4df<纘 \
8ff4e0<纚 8ff4e3<缻 8ff4e2<缼 8ff4e4<缾 8ff4e5<罃 8ff4e6<罄 8ff4e7<罏 8ff4ea<罒 8ff4ec<罡 8ff4ed<罣 \
8ff4ee<罤 8ff4ef<罭 8ff4f0<罽 8ff4f1<罾 8ff4f3<羐 8ff4f6<羖 8ff4f7<羜 8ff4f8<羭 8ff4fa<翃 8ff4fb<翏 \
8ff4fc<翣 8ff4fd<翥 8ff4fe<翯 8ff5a1<翲 8ff5a4<耈 8ff5a3<耊 8ff5a5<耎 8ff5a6<耑 8ff5a7<耖 8ff5a8<耤 \
8ff5a9<耬 8ff5aa<耰 8ff5ac<聦 8ff5ad<聱 8ff5ae<聵 8ff5b1<肜 8ff5b3<肧 8ff5b4<肸 8ff5b7<胕 8ff5b8<胘 \
8ff5c0<脖 8ff5c1<脞 8ff5c3<脤 8ff5c4<脧 8ff5c5<脬 8ff5bf<脵 8ff5c9<腩 8ff5cb<膁 8ff5cd<膄 8ff5ce<膅 \
8ff5d0<膘 8ff5d1<膲 8ff5d3<臃 8ff5d5<臛 8ff5d7<臤 8ff5d9<臬 8ff5db<臽 8ff5dc<臿 8ff5e0<舙 8ff5e1<舡 \
8ff5e2<舢 8ff5e4<舲 8ff5e5<舴 8ff5e9<艅 8ff5e7<艆 8ff5eb<艋 8ff5ed<艏 8ff5f1<艜 8ff5f2<艣 8ff5f8<艽 \
8ff5f9<艿 8ff5fa<芃 8ff5fb<芊 8ff5fd<芧 8ff5fe<芨 8ff6a1<芲 8ff6a2<芴 8ff6a3<芺 8ff6a4<芼 8ff6a5<苢 \
8ff6a6<苨 8ff6a7<苷 8ff6a8<茇 8ff6a9<茈 8ff6ac<茛 8ff6ad<茝 8ff6ae<茰 8ff6af<茼 8ff6b0<荄 8ff6ab<荔 \
8ff6b1<荗 8ff6b3<荿 8ff6b6<莍 8ff6b7<莔 8ff6b8<莕 8ff6b9<莛 8ff6ba<莝 8ff6bb<菉 8ff6bc<菐 8ff6bd<菔 \
8ff6be<菝 8ff6c0<菹 8ff6c1<萏 8ff6c2<萑 8ff6c3<萕 8ff6c6<萹 8ff6c7<葊 8ff6c8<葏 8ff6c9<葑 8ff6ca<葒 \
8ff6cb<葙 8ff6cc<葚 8ff6cd<葜 8ff6cf<葥 8ff6d0<葶 8ff6d1<葸 8ff6d2<葼 8ff6d3<蒁 8ff6d7<蒦 8ff6d8<蒾 \
8ff6db<蓏 8ff6dc<蓓 8ff6d5<蓜 8ff6de<蓧 8ff6df<蓪 8ff6e0<蓯 8ff6e1<蓰 8ff6e2<蓱 8ff6e3<蓺 8ff6e4<蓽 \
8ff6e5<蔌 8ff6e7<蔤 8ff6e8<蔥 8ff6e9<蔫 8ff6ea<蔴 8ff6eb<蕏 8ff6f0<蕑 8ff6f1<蕓 8ff6f2<蕞 8ff6f3<蕡 \
8ff6f4<蕢 8ff6ec<蕯 8ff6f6<蕻 8ff6f7<蕽 8ff6f8<蕿 8ff6f9<薁 8ff6fa<薆 8ff6fb<薓 8ff6fc<薝 8ff6fd<薟 \
8ff7a3<薷 8ff7a4<薼 8ff7a5<藇 8ff7a6<藊 8ff7a7<藘 8ff7a9<藟 8ff7ab<藦 8ff7ac<藶 8ff7ad<蘀 8ff7ae<蘑 \
8ff7af<蘞 8ff7b0<蘡 8ff7b2<蘧 8ff7b5<蘼 8ff7b7<虀 8ff7b9<虓 8ff7ba<虖 8ff7bb<虯 8ff7bc<虷 8ff7bd<虺 \
8ff7c0<蚍 8ff7c1<蚑 8ff7c2<蚜 8ff7c4<蚨 8ff7c6<蚱 8ff7c7<蚳 8ff7c8<蛁 8ff7c9<蛃 8ff7ca<蛑 8ff7cb<蛕 \
8ff7cc<蛗 8ff7cd<蛣 8ff7d0<蜅 8ff7d1<蜇 8ff7d2<蜎 8ff7d3<蜐 8ff7d4<蜓 8ff7d5<蜙 8ff7d6<蜟 8ff7d7<蜡 \
8ff7d8<蜣 8ff7d9<蜱 8ff7da<蜺 8ff7db<蜾 8ff7dc<蝀 8ff7dd<蝃 8ff7df<蝘 8ff7e0<蝤 8ff7e1<蝥 8ff7e2<蝲 \
8ff7e7<螉 8ff7e8<螋 8ff7e9<螓 8ff7ea<螠 8ff7e6<螧 8ff7ed<螾 8ff7ef<蟁 8ff7f0<蟎 8ff7f2<蟟 8ff7f4<蟣 \
8ff7f7<蟪 8ff7f8<蟫 8ff7f9<蟭 8ff7fa<蠁 8ff7fb<蠃 8ff7fc<蠋 8ff7fd<蠓 8ff7fe<蠨 8ff8a1<蠮 8ff8a2<蠲 \
8ff8a3<蠼 8ff8a5<衊 8ff8a6<衘 8ff8a7<衟 8ff8a8<衤 8ff8ab<衩 8ff8ae<袠 8ff8b0<袽 8ff8b1<袾 8ff8b2<裀 \
8ff8b5<裑 8ff8b3<裒 8ff8b6<裓 8ff8b7<裛 8ff8b8<裰 8ff8b9<裱 8ff8bb<褁 8ff8bf<襂 8ff8c0<襅 8ff8c1<襉 \
8ff8c4<襢 8ff8c6<覉 8ff8c7<覐 8ff8c8<覟 8ff8c9<覰 8ff8ca<覷 8ff8cb<觖 8ff8cc<觘 8ff8cd<觫 8ff8cf<觱 \
8ff8d0<觳 8ff8d1<觽 8ff8d2<觿 8ff8d4<訑 8ff8d5<訔 8ff8d8<訵 8ff8d9<訾 8ff8da<詅 8ff8db<詍 8ff8dc<詘 \
8ff8de<誐 8ff8dd<誮 8ff8df<誷 8ff8e0<誾 8ff8e1<諗 8ff8e2<諼 8ff8e5<謅 8ff8e4<謊 8ff8e7<謜 8ff8e8<謟 \
8ff8e9<謭 8ff8ea<譃 8ff8ed<譞 8ff8ee<譶 8ff8f0<讁 8ff8f1<讋 8ff8f2<讔 8ff8f3<讕 8ff8f4<讜 8ff8f5<讞 \
8ff8f6<谹 8ff8f8<谽 8ff8fb<豅 8ff8fc<豇 8ff8fd<豏 8ff8fe<豔 8ff9a1<豗 8ff9a2<豩 8ff9a3<豭 8ff9a4<豳 \
8ff9a7<貒 8ff9a6<貓 8ff9a8<貙 8ff9aa<貛 8ff9ab<貤 8ff9ad<賕 8ff9ac<賖 8ff9ae<賙 8ff9b0<賰 8ff9b3<贉 \
8ff9b5<赬 8ff9b6<趄 8ff9b7<趕 8ff9b8<趦 8ff9ba<跆 8ff9bb<跈 8ff9bc<跙 8ff9bd<跬 8ff9c0<跽 8ff9c1<踆 \
8ff9c3<踔 8ff9c4<踖 8ff9c5<踡 8ff9c6<踢 8ff9c7<踧 8ff9ca<踶 8ff9cb<踹 8ff9cc<蹋 8ff9cd<蹔 8ff9ce<蹢 \
8ff9cf<蹬 8ff9d0<蹭 8ff9d1<蹯 8ff9d3<躞 8ff9d4<躮 8ff9d5<躳 8ff9d6<躵 8ff9d8<躻 8ff9da<軑 8ff9db<軔 \
8ff9dd<軹 8ff9df<輀 8ff9e0<輈 8ff9e1<輗 8ff9e3<轀 8ff9e5<轘 8ff9e7<辤 8ff9ea<辶 8ff9ec<迁 8ff9ed<迆 \
8ff9ef<迊 8ff9f0<迍 8ff9f1<迓 8ff9f2<迕 8ff9f3<迠 8ff9f4<迱 8ff9f5<迵 8ff9f6<迻 8ff9f7<适 8ff9f8<逌 \
8ff9f9<逷 8ff9fb<遃 8ff9fc<遄 8ff9fd<遝 8ffaa2<邅 8ffaa3<邌 8ffaa4<邐 8ffaa6<邡 8ffaa8<邰 8ffaa9<邶 \
8ffaaa<郃 8ffaab<郈 8ffaad<郜 8ffaae<郟 8ffab3<郫 8ffab0<郶 8ffab4<郾 8ffab5<郿 8ffab2<鄀 8ffab6<鄄 \
8ffab7<鄆 8ffab8<鄘 8ffab9<鄜 8ffaba<鄞 8ffabb<鄷 8ffabc<鄹 8ffabd<鄺 8ffabf<酇 8ffac0<酗 8ffac1<酙 \
8ffac2<酡 8ffac3<酤 8ffac4<酴 8ffac5<酹 8ffac6<醅 8ffac7<醎 8ffac8<醨 8ffac9<醮 8ffaca<醳 8ffacb<醶 \
8ffacc<釃 8fface<釚 8ffad1<釬 8ffad2<釮 8ffad3<鈁 8ffad4<鈊 8ffad5<鈖 8ffad8<鈳 8ffad9<鉂 8ffada<鉇 \
8ffadb<鉊 8ffadc<鉎 8ffadd<鉑 8ffadf<鉙 8ffae0<鉠 8ffae1<鉡 8ffae2<鉥 8ffae3<鉧 8ffae4<鉨 8ffae7<鉼 \
8ffae8<鉽 8ffae9<鉿 8ffaea<銉 8ffaeb<銍 8ffaec<銗 8ffaed<銙 8ffaee<銟 8ffaef<銧 8ffaf0<銫 8ffaf3<銲 \
8ffaf4<銿 8ffaf5<鋀 8ffaf6<鋆 8ffaf7<鋎 8ffaf8<鋐 8ffaf9<鋗 8ffafa<鋙 8ffafb<鋥 8ffafc<鋧 8ffba3<鋹 \
8ffba4<鋻 8ffba5<錂 8ffba6<錍 8ffafd<錑 8ffba7<錕 8ffba8<錝 8ffba9<錞 8ffbaa<錧 8ffbab<錩 8ffbae<鍇 \
8ffbaf<鍑 8ffbb0<鍗 8ffbb1<鍚 8ffbb3<鍱 8ffbb4<鍳 8ffbb8<鎈 8ffbb9<鎋 8ffbba<鎏 8ffbbb<鎞 8ffbb5<鎡 \
8ffbc0<鏁 8ffbc1<鏇 8ffbc2<鏜 8ffbc3<鏢 8ffbc4<鏧 8ffbc9<鏻 8ffbc5<鐉 8ffbc6<鐏 8ffbc7<鐖 8ffbc8<鐗 \
8ffbca<鐲 8ffbcb<鐴 8ffbcc<鐻 8ffbcd<鑅 8ffbd0<鑭 8ffbd1<鑯 8ffbd2<镸 8ffbd3<镹 8ffbd5<閌 8ffbd6<閍 \
8ffbd8<閫 8ffbd9<閴 8ffbdb<闈 8ffaa5<阝 8ffbde<阬 8ffbdf<阳 8ffbe2<阼 8ffbe3<陁 8ffbe4<陡 8ffbe6<隂 \
8ffbe8<隚 8ffbeb<隩 8ffbec<隯 8ffbed<隳 8ffbee<隺 8ffbf2<雘 8ffbf3<雚 8ffbf4<雝 8ffbf7<霣 8ffbfa<靁 \
8ffbfc<靕 8ffbfd<靗 8ffbfe<靛 8ffca1<靪 8ffca4<鞖 8ffca5<鞚 8ffca6<鞞 8ffca7<鞢 8ffca8<鞱 8ffca9<鞲 \
8ffcaa<鞾 8ffcab<韌 8ffcac<韑 8ffcad<韔 8ffcae<韘 8ffcaf<韙 8ffcb0<韡 8ffcb1<韱 8ffcb3<頍 8ffcb4<頎 \
8ffcb5<頔 8ffcb6<頖 8ffcb9<頣 8ffcbc<頥 8ffcba<頲 8ffcbb<頳 8ffcbd<顇 8ffcbe<顦 8ffcbf<颫 8ffcc0<颭 \
8ffcc1<颰 8ffcc3<颷 8ffcc4<颸 8ffcc5<颻 8ffcc7<颿 8ffcc8<飂 8ffccd<飡 8ffcce<飣 8ffccf<飥 8ffcd0<飪 \
8ffcd3<飳 8ffcd4<餈 8ffcd7<餖 8ffcd8<餗 8ffcda<餚 8ffcdb<餛 8ffcdc<餜 8ffcde<餱 8ffcdf<餲 8ffce0<餳 \
8ffce1<餺 8ffce2<餻 8ffce3<餼 8ffce4<饀 8ffce5<饁 8ffce6<饆 8ffce7<饍 8ffce8<饎 8ffce9<饜 8ffcea<饟 \
8ffceb<饠 8ffced<馦 8ffcee<馹 8ffcef<馽 8ffcf0<馿 8ffcf1<駃 8ffcf2<駉 8ffcf3<駔 8ffcf4<駙 8ffcf5<駞 \
8ffcf7<駰 8ffcf8<駹 8ffcfb<騑 8ffcfc<騖 8ffcfe<騠 8ffda2<騶 8ffda3<驄 8ffda4<驌 8ffda7<骯 8ffdab<骹 \
8ffdad<髆 8ffdae<髐 8ffdaf<髒 8ffdb0<髕 8ffdb2<髜 8ffdb3<髠 8ffdb4<髥 8ffdb5<髩 8ffdb6<鬃 8ffdb7<鬌 \
8ffdb8<鬐 8ffdb9<鬒 8ffdba<鬖 8ffdbb<鬜 8ffdbc<鬫 8ffdbd<鬳 8ffdbe<鬽 8ffdc0<魋 8ffdc1<魣 8ffdc2<魥 \
8ffdc3<魫 8ffdc4<魬 8ffdc5<魳 8ffdc7<魷 8ffdc8<鮦 8ffdc9<鮬 8ffdca<鮱 8ffdcd<鮲 8ffdce<鮸 8ffdcf<鮾 \
8ffdd0<鯇 8ffdd2<鯘 8ffdd3<鯝 8ffdd4<鯧 8ffdd5<鯪 8ffdd6<鯫 8ffdd7<鯯 8ffdd1<鯳 8ffddc<鯷 8ffdda<鯺 \
8ffdde<鰖 8ffddf<鰘 8ffde0<鰙 8ffde1<鰚 8ffde3<鰢 8ffde4<鰧 8ffde5<鰩 8ffde6<鰪 8ffde8<鰱 8ffde9<鰶 \
8ffdea<鰷 8ffdeb<鱅 8ffdee<鱉 8ffdef<鱊 8ffdf1<鱔 8ffdf2<鱘 8ffdf3<鱛 8ffdec<鱜 8ffdf4<鱝 8ffdf5<鱟 \
8ffdf6<鱩 8ffdf7<鱪 8ffdf8<鱫 8ffdfa<鱮 8ffdfb<鱰 8ffdfc<鱲 8ffdfd<鱵 8ffea1<鳦 8ffea2<鳲 8ffea4<鴂 \
8ffea3<鴋 8ffea6<鴑 8ffea7<鴗 8ffea8<鴘 8ffeac<鴲 8ffeae<鵂 8ffeaf<鵊 8ffeb0<鵟 8ffeb1<鵢 8ffeb3<鵩 \
8ffeb4<鵫 8ffeb7<鵶 8ffeb8<鵷 8ffeb9<鵾 8ffeba<鶄 8ffebb<鶍 8ffebd<鶡 8ffebf<鶵 8ffec0<鶹 8ffebe<鶿 \
8ffec2<鷃 8ffec3<鷇 8ffec4<鷉 8ffec5<鷖 8ffec6<鷚 8ffec7<鷟 8ffec8<鷠 8ffeca<鷴 8ffecd<鸂 8ffecc<鸊 \
8ffecf<鸙 8ffed0<鸜 8ffed1<鸝 8ffed2<鹻 8ffed4<麀 8ffed5<麅 8ffed6<麛 8ffed7<麨 8ffedb<黟 8ffedc<黧 \
8ffedd<黮 8ffede<黿 8ffedf<鼂 8ffee1<鼃 8ffee2<鼗 8ffee3<鼙 8ffee4<鼯 8ffee5<鼷 8ffee6<鼺 8ffee7<鼽 \
8ffee8<齁 8ffee9<齅 8ffeea<齆 8ffeeb<齓 8ffeec<齕 8ffeed<齘 8ffeef<齝 8ffef1<齩 8ffef3<齭 8ffef4<齰 \
8ffef5<齵 "),
"euc_jisx0213": ("euc_jis_2004", "\
aea1-aea1 affe-affe cfd4-cfd4 cffe-cffe f4a7-f4a7 fefa-fefe 8ffdbb:鬝 ", "\
a4f7=か\u309a a4f8=き\u309a a4f9=く\u309a a4fa=け\u309a a4fb=こ\u309a a5f7=カ\u309a a5f8=キ\u309a \
a5f9=ク\u309a a5fa=ケ\u309a a5fb=コ\u309a a5fc=セ\u309a a5fd=ツ\u309a a5fe=ト\u309a a6f8=ㇷ\u309a \
abc4=æ\u0300 abc8=ɔ\u0300 abc9=ɔ\u0301 abca=ʌ\u0300 abcb=ʌ\u0301 abcc=ə\u0300 abcd=ə\u0301 abce=ɚ\u0300 \
abcf=ɚ\u0301 abe5=˩˥ abe6=˥˩ 8feea1<殛 8feea2<殮 8feea4<殽 8feea5<殾 8feea8<毉 8feea9<毚 8feeaa<毦 \
8feeab<毧 8feeac<毮 8feead<毱 8feeae<氂 8feeb0<氎 8feeb1<氵 8feeb2<氶 8feeb3<氺 8feeb5<氿 8feeb6<汍 \
8feeb7<汛 8feecf<汧 8feeb8<汭 8feeba<沉 8feebc<沔 8feebd<沕 8feebe<沗 8feec0<泂 8feec1<泐 8feec3<泖 \
8feec4<泚 8feec5<泜 8feec6<泩 8feec7<泬 8feecb<洊 8feecd<洦 8feece<洧 8feed0<洯 8feed1<洼 8feed3<浞 \
8feed5<浰 8feeda<涑 8feedb<涘 8feee3<涴 8feee6<淈 8feee7<淎 8feee8<淏 8feeea<淟 8feeeb<淩 8feeec<淶 \
8feeee<渞 8feeef<渢 8feef0<渧 8feef2<渲 8feeed<渶 8feef3<渼 8feef4<湈 8feef5<湉 8feef6<湋 8feef8<湏 \
8feef9<湑 8feefa<湓 8feefb<湔 8feefc<湗 8feefd<湣 8fefa1<溓 8fefa2<溧 8fefa4<溿 8fefa5<滃 8fefa6<滊 \
8fefa9<滫 8fefaa<滹 8fefab<滻 8fefac<漊 8fefad<漌 8fefae<漘 8fefb0<漶 8fefb1<漼 8fefb3<潒 8fefb4<潗 \
8fefb5<潚 8fefb7<潨 8fefb9<潽 8fefba<澐 8fefbb<澖 8fefbd<澟 8fefbe<澥 8fefbf<澯 8fefc1<澵 8fefc2<濈 \
8fefc4<濚 8fefc5<濞 8fefc6<濩 8fefc8<濼 8fefc9<瀀 8fefca<瀇 8fefcc<瀣 8fefce<瀹 8fefd0<瀼 8fefd1<灃 \
8fefd3<灋 8fefd5<灔 8fefd6<灥 8fefd8<灬 8fefd9<灮 8fefda<灶 8fefdb<灾 8fefdc<炁 8fefdd<炆 8fefde<炕 \
8fefdf<炗 8fefe3<炱 8fefe6<烊 8fefe7<烑 8fefe8<烓 8fefe9<烜 8fefea<焃 8fefeb<焄 8fefec<焆 8fefed<焇 \
8fefef<焌 8feff1<焯 8feff2<焱 8feff4<煊 8feff3<煐 8feff6<煞 8feff9<熀 8feffa<熛 8feffb<熠 8feffc<熢 \
8feffe<熯 8ff0a1<熳 8ff0a3<燋 8ff0a4<燓 8ff0a5<燙 8ff0a6<燜 8ff0a7<爇 8ff0aa<爫 8ff0ab<爴 8ff0ac<爸 \
8ff0ad<爹 8ff0af<牂 8ff0b0<牓 8ff0b2<牣 8ff0b4<牮 8ff0b5<牯 8ff0b6<牸 8ff0b7<牿 8ff0b8<犎 8ff0ba<犭 \
8ff0bb<犮 8ff0bd<犱 8ff0be<狁 8ff0c0<狌 8ff0c3<狳 8ff0c4<狺 8ff0c5<猇 8ff0c6<猒 8ff0c7<猘 8ff0c8<猙 \
8ff0cb<猬 8ff0cc<猱 8ff0ce<猽 8ff0cf<獒 8ff0d1<獫 8ff0d2<獬 8ff0d4<獮 8ff0d5<獯 8ff0d6<獱 8ff0d7<獷 \
8ff0d8<玁 8ff0d9<玅 8ff0dc<玘 8ff0dd<玜 8ff0de<玞 8ff0df<玥 8ff0e1<玵 8ff0e2<玷 8ff0e3<玹 8ff0e4<玼 \
8ff0e5<玿 8ff0e6<珅 8ff0e7<珋 8ff0e8<珡 8ff0e9<珧 8ff0ea<珹 8ff0ec<珺 8ff0ed<琁 8ff0ee<琤 8ff0ef<琱 \
8ff0f0<琹 8ff0f2<瑀 8ff0f3<瑃 8ff0f4<瑍 8ff0f5<瑒 8ff0f6<瑝 8ff0f7<瑱 8ff0f8<璁 8ff0f9<璅 8ff0fc<璒 \
8ff0fe<璙 8ff1a1<璠 8ff1a2<璡 8ff1a4<璪 8ff1a5<璫 8ff1a6<璹 8ff1a7<璻 8ff1aa<瓘 8ff1ab<瓞 8ff1ad<瓫 \
8ff1ac<瓯 8ff1af<瓺 8ff1b1<甠 8ff1b2<甤 8ff1b3<甪 8ff1b6<甽 8ff1b7<甾 8ff1b8<畀 8ff1b9<畈 8ff1ba<畎 \
8ff1bb<畐 8ff1bc<畒 8ff1bf<畱 8ff1c0<畺 8ff1c1<畽 8ff1c2<畾 8ff1c3<疁 8ff1c7<疢 8ff1cb<疿 8ff1cc<痀 \
8ff1cd<痆 8ff1ce<痏 8ff1d1<痟 8ff1d2<痠 8ff1d3<痧 8ff1d4<痬 8ff1d5<痮 8ff1d6<痱 8ff1d7<痹 8ff1d8<瘃 \
8ff1da<瘇 8ff1db<瘏 8ff1de<瘓 8ff1df<瘛 8ff1e0<瘜 8ff1e2<瘥 0<瘦 8ff1e5<瘳 8ff1e4<瘼 8ff1e8<癁 8ff1ea<癉 \
8ff1eb<癕 8ff1ed<癮 8ff1ee<皕 8ff1ef<皜 8ff1f1<皠 8ff1f2<皧 8ff1f3<皨 8ff1f6<盉 8ff1f8<盨 8ff1f9<盬 \
8ff1fb<眗 8ff1fc<眚 8ff1fd<眭 8ff1fe<眵 8ff2a6<睠 8ff2a7<睪 8ff2a9<睲 8ff2ab<睽 8ff2ae<瞚 8ff2af<瞟 \
8ff2b0<瞢 8ff2b3<矞 8ff2b4<矟 8ff2b5<矤 8ff2b6<矦 8ff2b7<矪 8ff2b8<矬 8ff2ba<矰 8ff2bb<矴 8ff2bc<矻 \
8ff2be<砅 8ff2bf<砆 8ff2c0<砉 8ff2c1<砍 8ff2c3<砡 8ff2c5<硇 8ff2c6<硤 8ff2c7<硪 8ff2c9<碊 8ff2ca<碔 \
8ff2cc<碝 8ff2cd<碞 8ff2ce<碟 8ff2cb<碤 8ff2cf<碻 8ff2d0<磈 8ff2d1<磌 8ff2d2<磎 8ff2d3<磕 8ff2d4<磠 \
8ff2d5<磡 8ff2d6<磦 8ff2d8<磺 8ff2d9<磻 8ff2dc<礐 8ff2df<礥 8ff2e0<礻 8ff2e1<祊 8ff2e2<祘 8ff2e3<祛 \
8ff2e5<祧 8ff2e6<祲 8ff2e7<禔 8ff2e8<禕 8ff2e9<禖 8ff2ea<禛 8ff2eb<禡 8ff2ec<禩 8ff2ed<禴 8ff2ee<离 \
8ff2ef<秂 8ff2f0<秇 8ff2f3<秖 8ff2f8<稊 8ff2f9<稑 8ff2fa<稕 8ff2fb<稛 8ff2fc<稞 8ff2fe<稭 8ff3a1<稸 \
8ff3a2<穇 8ff3a3<穌 8ff3a4<穖 8ff3a5<穙 8ff3a6<穜 8ff3a7<穟 8ff3a8<穠 8ff3a9<穧 8ff3aa<穪 8ff3ab<穵 \
8ff3ac<穸 8ff3ad<窂 8ff3ae<窊 8ff3af<窐 8ff3b0<窣 8ff3b1<窬 8ff3b4<窹 8ff3b5<窼 8ff3b8<竌 8ff3b9<竑 \
8ff3bb<竨 8ff3bc<竴 8ff3bf<笇 8ff3c2<笧 8ff3c3<笪 8ff3c4<笮 8ff3c5<笯 8ff3c6<笱 8ff3c1<笽 8ff3ca<筁 \
8ff3cc<筕 8ff3ce<筤 8ff3cf<筦 8ff3d0<筩 8ff3d1<筳 8ff3d4<箐 8ff3d5<箑 8ff3d6<箛 8ff3d8<箯 8ff3d9<箵 \
8ff3da<箼 8ff3db<篅 8ff3dc<篊 8ff3df<篔 8ff3e0<篖 8ff3e1<篚 8ff3e2<篪 8ff3e4<簃 8ff3e5<簋 8ff3e6<簎 \
8ff3e7<簏 8ff3e8<簦 8ff3ea<籊 8ff3eb<籑 8ff3ed<籞 8ff3ee<籡 8ff3ef<籩 8ff3f0<籮 8ff3f2<籰 8ff3f6<粦 \
8ff3f8<粶 8ff3f9<粷 8ff3fa<粿 8ff3fc<糄 8ff3fe<糈 8ff4a1<糍 8ff4a3<糗 8ff4a5<糦 8ff4a6<糫 8ff4a8<糵 \
8ff4a9<紃 8ff4aa<紉 8ff4ac<紒 8ff4ad<紞 8ff4b0<紽 8ff4b1<紾 8ff4b2<絀 8ff4b3<絇 8ff4b7<絙 8ff4b8<絚 \
8ff4b9<絪 8ff4ba<絰 8ff4bc<絿 8ff4be<綆 8ff4bf<綈 8ff4c0<綌 8ff4c1<綗 8ff4c3<綝 8ff4c4<綧 8ff4c5<綪 \
8ff4c6<綶 8ff4c7<綷 8ff4c9<緗 8ff4ca<緙 8ff4cb<緦 8ff4cc<緱 8ff4cd<緹 8ff4d1<縐 8ff4d2<縗 8ff4d3<縝 \
8ff4d4<縠 8ff4d5<縧 8ff4d6<縬 8ff4d7<繅 0<繫 8ff4d8<繳 8ff4da<繾 8ff4db<纆 8ff4dc<纇 8ff4de<纑 8ff4df<纘 \
8ff4e0<纚 8ff4e3<缻 8ff4e2<缼 8ff4e4<缾 8ff4e5<罃 8ff4e6<罄 8ff4e7<罏 8ff4ea<罒 8ff4ec<罡 8ff4ed<罣 \
8ff4ee<罤 8ff4ef<罭 8ff4f0<罽 8ff4f1<罾 8ff4f3<羐 8ff4f6<羖 8ff4f7<羜 8ff4f8<羭 8ff4fa<翃 8ff4fb<翏 \
8ff4fc<翣 8ff4fd<翥 8ff4fe<翯 8ff5a1<翲 8ff5a4<耈 8ff5a3<耊 8ff5a5<耎 8ff5a6<耑 8ff5a7<耖 8ff5a8<耤 \
8ff5a9<耬 8ff5aa<耰 8ff5ac<聦 8ff5ad<聱 8ff5ae<聵 8ff5b1<肜 8ff5b3<肧 8ff5b4<肸 8ff5b7<胕 8ff5b8<胘 \
8ff5c0<脖 8ff5c1<脞 8ff5c3<脤 8ff5c4<脧 8ff5c5<脬 8ff5bf<脵 8ff5c9<腩 8ff5cb<膁 8ff5cd<膄 8ff5ce<膅 \
8ff5d0<膘 8ff5d1<膲 8ff5d3<臃 8ff5d5<臛 8ff5d7<臤 8ff5d9<臬 8ff5db<臽 8ff5dc<臿 8ff5e0<舙 8ff5e1<舡 \
8ff5e2<舢 8ff5e4<舲 8ff5e5<舴 8ff5e9<艅 8ff5e7<艆 8ff5eb<艋 8ff5ed<艏 8ff5f1<艜 8ff5f2<艣 8ff5f8<艽 \
8ff5f9<艿 8ff5fa<芃 8ff5fb<芊 8ff5fd<芧 8ff5fe<芨 8ff6a1<芲 8ff6a2<芴 8ff6a3<芺 8ff6a4<芼 8ff6a5<苢 \
8ff6a6<苨 8ff6a7<苷 8ff6a8<茇 8ff6a9<茈 8ff6ac<茛 8ff6ad<茝 8ff6ae<茰 8ff6af<茼 8ff6b0<荄 8ff6ab<荔 \
8ff6b1<荗 8ff6b3<荿 8ff6b6<莍 8ff6b7<莔 8ff6b8<莕 8ff6b9<莛 8ff6ba<莝 8ff6bb<菉 8ff6bc<菐 8ff6bd<菔 \
8ff6be<菝 8ff6c0<菹 8ff6c1<萏 8ff6c2<萑 8ff6c3<萕 8ff6c6<萹 8ff6c7<葊 8ff6c8<葏 8ff6c9<葑 8ff6ca<葒 \
8ff6cb<葙 8ff6cc<葚 8ff6cd<葜 8ff6cf<葥 8ff6d0<葶 8ff6d1<葸 8ff6d2<葼 8ff6d3<蒁 8ff6d7<蒦 8ff6d8<蒾 \
8ff6db<蓏 8ff6dc<蓓 8ff6d5<蓜 8ff6de<蓧 8ff6df<蓪 8ff6e0<蓯 8ff6e1<蓰 8ff6e2<蓱 8ff6e3<蓺 8ff6e4<蓽 \
8ff6e5<蔌 8ff6e7<蔤 8ff6e8<蔥 8ff6e9<蔫 8ff6ea<蔴 8ff6eb<蕏 8ff6f0<蕑 8ff6f1<蕓 8ff6f2<蕞 8ff6f3<蕡 \
8ff6f4<蕢 8ff6ec<蕯 8ff6f6<蕻 8ff6f7<蕽 8ff6f8<蕿 8ff6f9<薁 8ff6fa<薆 8ff6fb<薓 8ff6fc<薝 8ff6fd<薟 \
8ff7a3<薷 8ff7a4<薼 8ff7a5<藇 8ff7a6<藊 8ff7a7<藘 8ff7a9<藟 8ff7ab<藦 8ff7ac<藶 8ff7ad<蘀 8ff7ae<蘑 \
8ff7af<蘞 8ff7b0<蘡 8ff7b2<蘧 8ff7b5<蘼 8ff7b7<虀 8ff7b9<虓 8ff7ba<虖 8ff7bb<虯 8ff7bc<虷 8ff7bd<虺 \
8ff7c0<蚍 8ff7c1<蚑 8ff7c2<蚜 8ff7c4<蚨 8ff7c6<蚱 8ff7c7<蚳 8ff7c8<蛁 8ff7c9<蛃 8ff7ca<蛑 8ff7cb<蛕 \
8ff7cc<蛗 8ff7cd<蛣 8ff7d0<蜅 8ff7d1<蜇 8ff7d2<蜎 8ff7d3<蜐 8ff7d4<蜓 8ff7d5<蜙 8ff7d6<蜟 8ff7d7<蜡 \
8ff7d8<蜣 8ff7d9<蜱 8ff7da<蜺 8ff7db<蜾 8ff7dc<蝀 8ff7dd<蝃 8ff7df<蝘 8ff7e0<蝤 8ff7e1<蝥 8ff7e2<蝲 \
8ff7e7<螉 8ff7e8<螋 8ff7e9<螓 8ff7ea<螠 8ff7e6<螧 8ff7ed<螾 8ff7ef<蟁 8ff7f0<蟎 8ff7f2<蟟 8ff7f4<蟣 \
8ff7f7<蟪 8ff7f8<蟫 8ff7f9<蟭 8ff7fa<蠁 8ff7fb<蠃 8ff7fc<蠋 8ff7fd<蠓 8ff7fe<蠨 8ff8a1<蠮 8ff8a2<蠲 \
8ff8a3<蠼 8ff8a5<衊 8ff8a6<衘 8ff8a7<衟 8ff8a8<衤 8ff8ab<衩 8ff8ae<袠 8ff8b0<袽 8ff8b1<袾 8ff8b2<裀 \
8ff8b5<裑 8ff8b3<裒 8ff8b6<裓 8ff8b7<裛 8ff8b8<裰 8ff8b9<裱 8ff8bb<褁 8ff8bf<襂 8ff8c0<襅 8ff8c1<襉 \
8ff8c4<襢 8ff8c6<覉 8ff8c7<覐 8ff8c8<覟 8ff8c9<覰 8ff8ca<覷 8ff8cb<觖 8ff8cc<觘 8ff8cd<觫 8ff8cf<觱 \
8ff8d0<觳 8ff8d1<觽 8ff8d2<觿 8ff8d4<訑 8ff8d5<訔 8ff8d8<訵 8ff8d9<訾 8ff8da<詅 8ff8db<詍 8ff8dc<詘 \
8ff8de<誐 8ff8dd<誮 8ff8df<誷 8ff8e0<誾 8ff8e1<諗 8ff8e2<諼 8ff8e5<謅 8ff8e4<謊 8ff8e7<謜 8ff8e8<謟 \
8ff8e9<謭 8ff8ea<譃 8ff8ed<譞 8ff8ee<譶 8ff8f0<讁 8ff8f1<讋 8ff8f2<讔 8ff8f3<讕 8ff8f4<讜 8ff8f5<讞 \
8ff8f6<谹 8ff8f8<谽 8ff8fb<豅 8ff8fc<豇 8ff8fd<豏 8ff8fe<豔 8ff9a1<豗 8ff9a2<豩 8ff9a3<豭 8ff9a4<豳 \
8ff9a7<貒 8ff9a6<貓 8ff9a8<貙 8ff9aa<貛 8ff9ab<貤 8ff9ad<賕 8ff9ac<賖 8ff9ae<賙 8ff9b0<賰 8ff9b3<贉 \
8ff9b5<赬 8ff9b6<趄 8ff9b7<趕 8ff9b8<趦 8ff9ba<跆 8ff9bb<跈 8ff9bc<跙 8ff9bd<跬 8ff9c0<跽 8ff9c1<踆 \
8ff9c3<踔 8ff9c4<踖 8ff9c5<踡 8ff9c6<踢 8ff9c7<踧 8ff9ca<踶 8ff9cb<踹 8ff9cc<蹋 8ff9cd<蹔 8ff9ce<蹢 \
8ff9cf<蹬 8ff9d0<蹭 8ff9d1<蹯 8ff9d3<躞 8ff9d4<躮 8ff9d5<躳 8ff9d6<躵 8ff9d8<躻 8ff9da<軑 8ff9db<軔 \
8ff9dd<軹 8ff9df<輀 8ff9e0<輈 8ff9e1<輗 8ff9e3<轀 8ff9e5<轘 8ff9e7<辤 8ff9ea<辶 8ff9ec<迁 8ff9ed<迆 \
8ff9ef<迊 8ff9f0<迍 8ff9f1<迓 8ff9f2<迕 8ff9f3<迠 8ff9f4<迱 8ff9f5<迵 8ff9f6<迻 8ff9f7<适 8ff9f8<逌 \
8ff9f9<逷 8ff9fb<遃 8ff9fc<遄 8ff9fd<遝 8ffaa2<邅 8ffaa3<邌 8ffaa4<邐 8ffaa6<邡 8ffaa8<邰 8ffaa9<邶 \
8ffaaa<郃 8ffaab<郈 8ffaad<郜 8ffaae<郟 8ffab3<郫 8ffab0<郶 8ffab4<郾 8ffab5<郿 8ffab2<鄀 8ffab6<鄄 \
8ffab7<鄆 8ffab8<鄘 8ffab9<鄜 8ffaba<鄞 8ffabb<鄷 8ffabc<鄹 8ffabd<鄺 8ffabf<酇 8ffac0<酗 8ffac1<酙 \
8ffac2<酡 8ffac3<酤 8ffac4<酴 8ffac5<酹 8ffac6<醅 8ffac7<醎 8ffac8<醨 8ffac9<醮 8ffaca<醳 8ffacb<醶 \
8ffacc<釃 8fface<釚 8ffad1<釬 8ffad2<釮 8ffad3<鈁 8ffad4<鈊 8ffad5<鈖 8ffad8<鈳 8ffad9<鉂 8ffada<鉇 \
8ffadb<鉊 8ffadc<鉎 8ffadd<鉑 8ffadf<鉙 8ffae0<鉠 8ffae1<鉡 8ffae2<鉥 8ffae3<鉧 8ffae4<鉨 8ffae7<鉼 \
8ffae8<鉽 8ffae9<鉿 8ffaea<銉 8ffaeb<銍 8ffaec<銗 8ffaed<銙 8ffaee<銟 8ffaef<銧 8ffaf0<銫 8ffaf3<銲 \
8ffaf4<銿 8ffaf5<鋀 8ffaf6<鋆 8ffaf7<鋎 8ffaf8<鋐 8ffaf9<鋗 8ffafa<鋙 8ffafb<鋥 8ffafc<鋧 8ffba3<鋹 \
8ffba4<鋻 8ffba5<錂 8ffba6<錍 8ffafd<錑 8ffba7<錕 8ffba8<錝 8ffba9<錞 8ffbaa<錧 8ffbab<錩 8ffbae<鍇 \
8ffbaf<鍑 8ffbb0<鍗 8ffbb1<鍚 8ffbb3<鍱 8ffbb4<鍳 8ffbb8<鎈 8ffbb9<鎋 8ffbba<鎏 8ffbbb<鎞 8ffbb5<鎡 \
8ffbc0<鏁 8ffbc1<鏇 8ffbc2<鏜 8ffbc3<鏢 8ffbc4<鏧 8ffbc9<鏻 8ffbc5<鐉 8ffbc6<鐏 8ffbc7<鐖 8ffbc8<鐗 \
8ffbca<鐲 8ffbcb<鐴 8ffbcc<鐻 8ffbcd<鑅 8ffbd0<鑭 8ffbd1<鑯 8ffbd2<镸 8ffbd3<镹 8ffbd5<閌 8ffbd6<閍 \
8ffbd8<閫 8ffbd9<閴 8ffbdb<闈 8ffaa5<阝 8ffbde<阬 8ffbdf<阳 8ffbe2<阼 8ffbe3<陁 8ffbe4<陡 8ffbe6<隂 \
8ffbe8<隚 8ffbeb<隩 8ffbec<隯 8ffbed<隳 8ffbee<隺 8ffbf2<雘 8ffbf3<雚 8ffbf4<雝 8ffbf7<霣 8ffbfa<靁 \
8ffbfc<靕 8ffbfd<靗 8ffbfe<靛 8ffca1<靪 8ffca4<鞖 8ffca5<鞚 8ffca6<鞞 8ffca7<鞢 8ffca8<鞱 8ffca9<鞲 \
8ffcaa<鞾 8ffcab<韌 8ffcac<韑 8ffcad<韔 8ffcae<韘 8ffcaf<韙 8ffcb0<韡 8ffcb1<韱 8ffcb3<頍 8ffcb4<頎 \
8ffcb5<頔 8ffcb6<頖 8ffcb9<頣 8ffcbc<頥 8ffcba<頲 8ffcbb<頳 8ffcbd<顇 8ffcbe<顦 8ffcbf<颫 8ffcc0<颭 \
8ffcc1<颰 8ffcc3<颷 8ffcc4<颸 8ffcc5<颻 8ffcc7<颿 8ffcc8<飂 8ffccd<飡 8ffcce<飣 8ffccf<飥 8ffcd0<飪 \
8ffcd3<飳 8ffcd4<餈 8ffcd7<餖 8ffcd8<餗 8ffcda<餚 8ffcdb<餛 8ffcdc<餜 8ffcde<餱 8ffcdf<餲 8ffce0<餳 \
8ffce1<餺 8ffce2<餻 8ffce3<餼 8ffce4<饀 8ffce5<饁 8ffce6<饆 8ffce7<饍 8ffce8<饎 8ffce9<饜 8ffcea<饟 \
8ffceb<饠 8ffced<馦 8ffcee<馹 8ffcef<馽 8ffcf0<馿 8ffcf1<駃 8ffcf2<駉 8ffcf3<駔 8ffcf4<駙 8ffcf5<駞 \
8ffcf7<駰 8ffcf8<駹 8ffcfb<騑 8ffcfc<騖 8ffcfe<騠 8ffda2<騶 8ffda3<驄 8ffda4<驌 8ffda7<骯 8ffdab<骹 \
8ffdad<髆 8ffdae<髐 8ffdaf<髒 8ffdb0<髕 8ffdb2<髜 8ffdb3<髠 8ffdb4<髥 8ffdb5<髩 8ffdb6<鬃 8ffdb7<鬌 \
8ffdb8<鬐 8ffdb9<鬒 8ffdba<鬖 0<鬜 8ffdbc<鬫 8ffdbd<鬳 8ffdbe<鬽 8ffdc0<魋 8ffdc1<魣 8ffdc2<魥 8ffdc3<魫 \
8ffdc4<魬 8ffdc5<魳 8ffdc7<魷 8ffdc8<鮦 8ffdc9<鮬 8ffdca<鮱 8ffdcd<鮲 8ffdce<鮸 8ffdcf<鮾 8ffdd0<鯇 \
8ffdd2<鯘 8ffdd3<鯝 8ffdd4<鯧 8ffdd5<鯪 8ffdd6<鯫 8ffdd7<鯯 8ffdd1<鯳 8ffddc<鯷 8ffdda<鯺 8ffdde<鰖 \
8ffddf<鰘 8ffde0<鰙 8ffde1<鰚 8ffde3<鰢 8ffde4<鰧 8ffde5<鰩 8ffde6<鰪 8ffde8<鰱 8ffde9<鰶 8ffdea<鰷 \
8ffdeb<鱅 8ffdee<鱉 8ffdef<鱊 8ffdf1<鱔 8ffdf2<鱘 8ffdf3<鱛 8ffdec<鱜 8ffdf4<鱝 8ffdf5<鱟 8ffdf6<鱩 \
8ffdf7<鱪 8ffdf8<鱫 8ffdfa<鱮 8ffdfb<鱰 8ffdfc<鱲 8ffdfd<鱵 8ffea1<鳦 8ffea2<鳲 8ffea4<鴂 8ffea3<鴋 \
8ffea6<鴑 8ffea7<鴗 8ffea8<鴘 8ffeac<鴲 8ffeae<鵂 8ffeaf<鵊 8ffeb0<鵟 8ffeb1<鵢 8ffeb3<鵩 8ffeb4<鵫 \
8ffeb7<鵶 8ffeb8<鵷 8ffeb9<鵾 8ffeba<鶄 8ffebb<鶍 8ffebd<鶡 8ffebf<鶵 8ffec0<鶹 8ffebe<鶿 8ffec2<鷃 \
8ffec3<鷇 8ffec4<鷉 8ffec5<鷖 8ffec6<鷚 8ffec7<鷟 8ffec8<鷠 8ffeca<鷴 8ffecd<鸂 8ffecc<鸊 8ffecf<鸙 \
8ffed0<鸜 8ffed1<鸝 8ffed2<鹻 8ffed4<麀 8ffed5<麅 8ffed6<麛 8ffed7<麨 8ffedb<黟 8ffedc<黧 8ffedd<黮 \
8ffede<黿 8ffedf<鼂 8ffee1<鼃 8ffee2<鼗 8ffee3<鼙 8ffee4<鼯 8ffee5<鼷 8ffee6<鼺 8ffee7<鼽 8ffee8<齁 \
8ffee9<齅 8ffeea<齆 8ffeeb<齓 8ffeec<齕 8ffeed<齘 8ffeef<齝 8ffef1<齩 8ffef3<齭 8ffef4<齰 8ffef5<齵 "),
"gb18030": ("GBK", "\
80-80 a3a0:\ue5e5 a6d9+7:\ue78d a6ec:\ue794\ue795 a6f3:\ue796 a8bc:\ue7c7 fe59:\ue81e fe61:\ue826 \
fe66:\ue82b\ue82c fe6d:\ue832 fe7e:\ue843 fe90:\ue854 fea0:\ue864 ", "\
"),
"gbk": ("GBK", "\
80-80 a140-a1a0 a240-a2a0 a2ab-a2b0 a2e3-a2e4 a2ef-a2f0 a2fd-a3a0 a440-a4a0 a4f4-a5a0 a5f7-a6a0 a6b9-a6c0 \
a6d9-a6df a6ec-a6ed a6f3-a6f3 a6f6-a7a0 a7c2-a7d0 a7f2-a7fe a896-a8a0 a8bc-a8bc a8bf-a8bf a8c1-a8c4 \
a8ea-a8fe a958-a958 a95b-a95b a95d-a95f a989-a995 a997-a9a3 a9f0-a9fe aaa1-aafe aba1-abfe aca1-acfe \
ada1-adfe aea1-aefe afa1-affe d7fa-d7fe f8a1-f8fe f9a1-f9fe faa1-fafe fba1-fbfe fca1-fcfe fda1-fdfe \
fe50-fefe ", "\
"),
"gb2312": ("gbk", "\
8140-a0fe a2a1-a2aa a6e0-a6f5 a840-a895 a8bb-a8c0 a940-a996 aa40-b0a0 b140-b1a0 b240-b2a0 b340-b3a0 \
b440-b4a0 b540-b5a0 b640-b6a0 b740-b7a0 b840-b8a0 b940-b9a0 ba40-baa0 bb40-bba0 bc40-bca0 bd40-bda0 \
be40-bea0 bf40-bfa0 c040-c0a0 c140-c1a0 c240-c2a0 c340-c3a0 c440-c4a0 c540-c5a0 c640-c6a0 c740-c7a0 \
c840-c8a0 c940-c9a0 ca40-caa0 cb40-cba0 cc40-cca0 cd40-cda0 ce40-cea0 cf40-cfa0 d040-d0a0 d140-d1a0 \
d240-d2a0 d340-d3a0 d440-d4a0 d540-d5a0 d640-d6a0 d740-d7a0 d840-d8a0 d940-d9a0 da40-daa0 db40-dba0 \
dc40-dca0 dd40-dda0 de40-dea0 df40-dfa0 e040-e0a0 e140-e1a0 e240-e2a0 e340-e3a0 e440-e4a0 e540-e5a0 \
e640-e6a0 e740-e7a0 e840-e8a0 e940-e9a0 ea40-eaa0 eb40-eba0 ec40-eca0 ed40-eda0 ee40-eea0 ef40-efa0 \
f040-f0a0 f140-f1a0 f240-f2a0 f340-f3a0 f440-f4a0 f540-f5a0 f640-f6a0 f740-f7a0 f840-fe4f a1a4:・ a1aa:― ", "\
"),
"big5": ("Big5", "\
8740-a0fe a3c0-a3e1 c7fd-c8fe f9d6-fefe a145:• a14e:､ a1c2:‾ a1e3:∼ a1f2:♁☉ a241:／＼ a244:¥ a246:¢£ \
c6a1:ヾゝゞ々ぁあぃいぅうぇえぉおかが c6b1:きぎくぐけげこごさざしじすずせぜ \
c6c1:そぞただちぢっつづてでとどなにぬ c6d1:ねのはばぱひびぴふぶぷへべぺほぼ \
c6e1:ぽまみむめもゃやゅゆょよらりるれ c6f1:ろゎわゐゑをんァアィイゥウェ c740+3f:エ \
c7a1:ョヨラリルレロヮワヰヱヲンヴヵヶ c7b1:ДЕЁЖЗИЙКЛМУФХЦЧШ c7c1:ЩЪЫЬЭЮЯабвгдеёжз c7d1:ийклмнопрстуфхцч \
c7e1:шщъыьэюя①②③④⑤⑥⑦⑧ c7f1:⑨⑩⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽ ", "\
a451<十 a4ca<卅 a241<／ a242<＼ "),
"cp950": ("big5", "\
a145:‧ a14e:﹑ a1c2:¯ a1e3:～ a1f2:⊕⊙ a241:∕﹨ a244:￥ a246:￠￡ a3e1:€ f9d6:碁銹裏墻恒粧嫺╔╦╗╠╬╣╚╩╝ \
f9e6:╒╤╕╞╪╡╘╧╛╓╥╖╟╫╢╙ f9f6:╨╜║═╭╮╰╯▓ ", "\
a246<¢ a247<£ a244<¥ a145<• a1c2<‾ a1e3<∼ a1f3<☉ a1f2<♁ a451<十 a4ca<卅 a14e<､ "),
"big5hkscs": ("Big5", "\
877a-87df 8e69-8e69 8e6f-8e6f 8e7e-8e7e 8eab-8eab 8eb4-8eb4 8ecd-8ecd 8ed0-8ed0 8f57-8f57 8f69-8f69 \
8f6e-8f6e 8fcb-8fcc 8ffe-8ffe 906d-906d 907a-907a 90dc-90dc 90f1-90f1 91bf-91bf 9244-9244 92af-92b2 \
92c8-92c8 92d1-92d1 9447-9447 94ca-94ca 95d9-95d9 9644-9644 96ed-96ed 96fc-96fc 9b76-9b76 9b78-9b78 \
9b7b-9b7b 9bc6-9bc6 9bde-9bde 9bec-9bec 9bf6-9bf6 9c42-9c42 9c53-9c53 9c62-9c62 9c68-9c68 9c6b-9c6b \
9c77-9c77 9cbc-9cbd 9cd0-9cd0 9d57-9d57 9d5a-9d5a 9dc4-9dc4 9ea9-9ea9 9eef-9eef 9efd-9efd 9f60-9f60 \
9f66-9f66 9fcb-9fcb 9fd8-9fd8 a063-a063 a077-a077 a0d5-a0d5 a0df-a0df a0e4-a0e4 a3c0-a3e1 c6cf-c6cf \
c6d3-c6d3 c6d5-c6d5 c6d7-c6d7 c6de-c6df fa5f-fa5f fa66-fa66 fabd-fabd fac5-fac5 fad5-fad5 fb48-fb48 \
fbb8-fbb8 fbf3-fbf3 fbf9-fbf9 fc4f-fc4f fc6c-fc6c fcb9-fcb9 fce2-fce2 fcf1-fcf1 fdb7-fdb8 fdbb-fdbb \
fdf1-fdf1 fe52-fe52 fe6f-fe6f feaa-feaa fedd-fedd a145:• a14e:､ a1c2:‾ a1e3:∼ a1f2:♁☉ a241:／＼ a244:¥ \
a246:¢£ ", "\
8862=Ê\u0304 8864=Ê\u030c 88a3=ê\u0304 88a5=ê\u030c f9f9<═ f9e9<╞ f9eb<╡ f9ea<╪ f9fa<╭ f9fb<╮ f9fd<╯ \
f9fc<╰ a451<十 a4ca<卅 a241<／ a242<＼ "),
"cp949": ("EUC-KR", "\
", "\
"),
"euc_kr": ("EUC-KR", "\
8141-a1a0 a241-a2a0 a341-a3a0 a441-a4a0 a4d4-a4d4 a541-a5a0 a641-a6a0 a741-a7a0 a841-a8a0 a941-a9a0 \
aa41-aaa0 ab41-aba0 ac41-aca0 ad41-b0a0 b141-b1a0 b241-b2a0 b341-b3a0 b441-b4a0 b541-b5a0 b641-b6a0 \
b741-b7a0 b841-b8a0 b941-b9a0 ba41-baa0 bb41-bba0 bc41-bca0 bd41-bda0 be41-bea0 bf41-bfa0 c041-c0a0 \
c141-c1a0 c241-c2a0 c341-c3a0 c441-c4a0 c541-c5a0 c641-c652 ", "\
a4d4<ㅤ "),
"johab": ("windows-1252", "\
80-ff 8441:\u3000ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀ 8451:ㅁ 8453:ㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ 8461:ㅏ 8481:ㅐ \
84a1:ㅑ 84c1:ㅒ 84e1:ㅓ 8541:ㅔ 8561:ㅕ 8581:ㅖ 85a1:ㅗ 85c1:ㅘ 85e1:ㅙ 8641:ㅚ 8661:ㅛ 8681:ㅜ 86a1:ㅝ \
86c1:ㅞ 86e1:ㅟ 8741:ㅠ 8761:ㅡ 8781:ㅢ 87a1:ㅣ 8841:ㄱ 8861+11:가 8873+b:갑 8881+11:개 8893+b:갭 \
88a1+11:갸 88b3+b:걉 88c1+11:걔 88d3+b:걥 88e1+11:거 88f3+b:겁 8941+11:게 8953+b:겝 8961+11:겨 8973+b:겹 \
8981+11:계 8993+b:곕 89a1+11:고 89b3+b:곱 89c1+11:과 89d3+b:괍 89e1+11:괘 89f3+b:괩 8a41+11:괴 8a53+b:굅 \
8a61+11:교 8a73+b:굡 8a81+11:구 8a93+b:굽 8aa1+11:궈 8ab3+b:궙 8ac1+11:궤 8ad3+b:궵 8ae1+11:귀 8af3+b:귑 \
8b41+11:규 8b53+b:귭 8b61+11:그 8b73+b:급 8b81+11:긔 8b93+b:긥 8ba1+11:기 8bb3+b:깁 8c41:ㄲ 8c61+11:까 \
8c73+b:깝 8c81+11:깨 8c93+b:깹 8ca1+11:꺄 8cb3+b:꺕 8cc1+11:꺠 8cd3+b:꺱 8ce1+11:꺼 8cf3+b:껍 8d41+11:께 \
8d53+b:껩 8d61+11:껴 8d73+b:꼅 8d81+11:꼐 8d93+b:꼡 8da1+11:꼬 8db3+b:꼽 8dc1+11:꽈 8dd3+b:꽙 8de1+11:꽤 \
8df3+b:꽵 8e41+11:꾀 8e53+b:꾑 8e61+11:꾜 8e73+b:꾭 8e81+11:꾸 8e93+b:꿉 8ea1+11:꿔 8eb3+b:꿥 8ec1+11:꿰 \
8ed3+b:뀁 8ee1+11:뀌 8ef3+b:뀝 8f41+11:뀨 8f53+b:뀹 8f61+11:끄 8f73+b:끕 8f81+11:끠 8f93+b:끱 8fa1+11:끼 \
8fb3+b:낍 9041:ㄴ 9061+11:나 9073+b:납 9081+11:내 9093+b:냅 90a1+11:냐 90b3+b:냡 90c1+11:냬 90d3+b:냽 \
90e1+11:너 90f3+b:넙 9141+11:네 9153+b:넵 9161+11:녀 9173+b:녑 9181+11:녜 9193+b:녭 91a1+11:노 91b3+b:놉 \
91c1+11:놔 91d3+b:놥 91e1+11:놰 91f3+b:뇁 9241+11:뇌 9253+b:뇝 9261+11:뇨 9273+b:뇹 9281+11:누 9293+b:눕 \
92a1+11:눠 92b3+b:눱 92c1+11:눼 92d3+b:뉍 92e1+11:뉘 92f3+b:뉩 9341+11:뉴 9353+b:늅 9361+11:느 9373+b:늡 \
9381+11:늬 9393+b:늽 93a1+11:니 93b3+b:닙 9441:ㄷ 9461+11:다 9473+b:답 9481+11:대 9493+b:댑 94a1+11:댜 \
94b3+b:댭 94c1+11:댸 94d3+b:덉 94e1+11:더 94f3+b:덥 9541+11:데 9553+b:뎁 9561+11:뎌 9573+b:뎝 9581+11:뎨 \
9593+b:뎹 95a1+11:도 95b3+b:돕 95c1+11:돠 95d3+b:돱 95e1+11:돼 95f3+b:됍 9641+11:되 9653+b:됩 9661+11:됴 \
9673+b:둅 9681+11:두 9693+b:둡 96a1+11:둬 96b3+b:둽 96c1+11:뒈 96d3+b:뒙 96e1+11:뒤 96f3+b:뒵 9741+11:듀 \
9753+b:듑 9761+11:드 9773+b:듭 9781+11:듸 9793+b:딉 97a1+11:디 97b3+b:딥 9841:ㄸ 9861+11:따 9873+b:땁 \
9881+11:때 9893+b:땝 98a1+11:땨 98b3+b:땹 98c1+11:떄 98d3+b:떕 98e1+11:떠 98f3+b:떱 9941+11:떼 9953+b:뗍 \
9961+11:뗘 9973+b:뗩 9981+11:뗴 9993+b:똅 99a1+11:또 99b3+b:똡 99c1+11:똬 99d3+b:똽 99e1+11:뙈 99f3+b:뙙 \
9a41+11:뙤 9a53+b:뙵 9a61+11:뚀 9a73+b:뚑 9a81+11:뚜 9a93+b:뚭 9aa1+11:뚸 9ab3+b:뛉 9ac1+11:뛔 9ad3+b:뛥 \
9ae1+11:뛰 9af3+b:뜁 9b41+11:뜌 9b53+b:뜝 9b61+11:뜨 9b73+b:뜹 9b81+11:띄 9b93+b:띕 9ba1+11:띠 9bb3+b:띱 \
9c41:ㄹ 9c61+11:라 9c73+b:랍 9c81+11:래 9c93+b:랩 9ca1+11:랴 9cb3+b:럅 9cc1+11:럐 9cd3+b:럡 9ce1+11:러 \
9cf3+b:럽 9d41+11:레 9d53+b:렙 9d61+11:려 9d73+b:렵 9d81+11:례 9d93+b:롑 9da1+11:로 9db3+b:롭 9dc1+11:롸 \
9dd3+b:뢉 9de1+11:뢔 9df3+b:뢥 9e41+11:뢰 9e53+b:룁 9e61+11:료 9e73+b:룝 9e81+11:루 9e93+b:룹 9ea1+11:뤄 \
9eb3+b:뤕 9ec1+11:뤠 9ed3+b:뤱 9ee1+11:뤼 9ef3+b:륍 9f41+11:류 9f53+b:륩 9f61+11:르 9f73+b:릅 9f81+11:릐 \
9f93+b:릡 9fa1+11:리 9fb3+b:립 a041:ㅁ a061+11:마 a073+b:맙 a081+11:매 a093+b:맵 a0a1+11:먀 a0b3+b:먑 \
a0c1+11:먜 a0d3+b:먭 a0e1+11:머 a0f3+b:멉 a141+11:메 a153+b:멥 a161+11:며 a173+b:몁 a181+11:몌 a193+b:몝 \
a1a1+11:모 a1b3+b:몹 a1c1+11:뫄 a1d3+b:뫕 a1e1+11:뫠 a1f3+b:뫱 a241+11:뫼 a253+b:묍 a261+11:묘 a273+b:묩 \
a281+11:무 a293+b:뭅 a2a1+11:뭐 a2b3+b:뭡 a2c1+11:뭬 a2d3+b:뭽 a2e1+11:뮈 a2f3+b:뮙 a341+11:뮤 a353+b:뮵 \
a361+11:므 a373+b:믑 a381+11:믜 a393+b:믭 a3a1+11:미 a3b3+b:밉 a441:ㅂ a461+11:바 a473+b:밥 a481+11:배 \
a493+b:뱁 a4a1+11:뱌 a4b3+b:뱝 a4c1+11:뱨 a4d3+b:뱹 a4e1+11:버 a4f3+b:법 a541+11:베 a553+b:벱 a561+11:벼 \
a573+b:볍 a581+11:볘 a593+b:볩 a5a1+11:보 a5b3+b:봅 a5c1+11:봐 a5d3+b:봡 a5e1+11:봬 a5f3+b:봽 a641+11:뵈 \
a653+b:뵙 a661+11:뵤 a673+b:뵵 a681+11:부 a693+b:붑 a6a1+11:붜 a6b3+b:붭 a6c1+11:붸 a6d3+b:뷉 a6e1+11:뷔 \
a6f3+b:뷥 a741+11:뷰 a753+b:븁 a761+11:브 a773+b:븝 a781+11:븨 a793+b:븹 a7a1+11:비 a7b3+b:빕 a841:ㅃ \
a861+11:빠 a873+b:빱 a881+11:빼 a893+b:뺍 a8a1+11:뺘 a8b3+b:뺩 a8c1+11:뺴 a8d3+b:뻅 a8e1+11:뻐 a8f3+b:뻡 \
a941+11:뻬 a953+b:뻽 a961+11:뼈 a973+b:뼙 a981+11:뼤 a993+b:뼵 a9a1+11:뽀 a9b3+b:뽑 a9c1+11:뽜 a9d3+b:뽭 \
a9e1+11:뽸 a9f3+b:뾉 aa41+11:뾔 aa53+b:뾥 aa61+11:뾰 aa73+b:뿁 aa81+11:뿌 aa93+b:뿝 aaa1+11:뿨 aab3+b:뿹 \
aac1+11:쀄 aad3+b:쀕 aae1+11:쀠 aaf3+b:쀱 ab41+11:쀼 ab53+b:쁍 ab61+11:쁘 ab73+b:쁩 ab81+11:쁴 ab93+b:삅 \
aba1+11:삐 abb3+b:삡 ac41:ㅅ ac61+11:사 ac73+b:삽 ac81+11:새 ac93+b:샙 aca1+11:샤 acb3+b:샵 acc1+11:섀 \
acd3+b:섑 ace1+11:서 acf3+b:섭 ad41+11:세 ad53+b:셉 ad61+11:셔 ad73+b:셥 ad81+11:셰 ad93+b:솁 ada1+11:소 \
adb3+b:솝 adc1+11:솨 add3+b:솹 ade1+11:쇄 adf3+b:쇕 ae41+11:쇠 ae53+b:쇱 ae61+11:쇼 ae73+b:숍 ae81+11:수 \
ae93+b:숩 aea1+11:숴 aeb3+b:쉅 aec1+11:쉐 aed3+b:쉡 aee1+11:쉬 aef3+b:쉽 af41+11:슈 af53+b:슙 af61+11:스 \
af73+b:습 af81+11:싀 af93+b:싑 afa1+11:시 afb3+b:십 b041:ㅆ b061+11:싸 b073+b:쌉 b081+11:쌔 b093+b:쌥 \
b0a1+11:쌰 b0b3+b:썁 b0c1+11:썌 b0d3+b:썝 b0e1+11:써 b0f3+b:썹 b141+11:쎄 b153+b:쎕 b161+11:쎠 b173+b:쎱 \
b181+11:쎼 b193+b:쏍 b1a1+11:쏘 b1b3+b:쏩 b1c1+11:쏴 b1d3+b:쐅 b1e1+11:쐐 b1f3+b:쐡 b241+11:쐬 b253+b:쐽 \
b261+11:쑈 b273+b:쑙 b281+11:쑤 b293+b:쑵 b2a1+11:쒀 b2b3+b:쒑 b2c1+11:쒜 b2d3+b:쒭 b2e1+11:쒸 b2f3+b:쓉 \
b341+11:쓔 b353+b:쓥 b361+11:쓰 b373+b:씁 b381+11:씌 b393+b:씝 b3a1+11:씨 b3b3+b:씹 b441:ㅇ b461+11:아 \
b473+b:압 b481+11:애 b493+b:앱 b4a1+11:야 b4b3+b:얍 b4c1+11:얘 b4d3+b:얩 b4e1+11:어 b4f3+b:업 b541+11:에 \
b553+b:엡 b561+11:여 b573+b:엽 b581+11:예 b593+b:옙 b5a1+11:오 b5b3+b:옵 b5c1+11:와 b5d3+b:왑 b5e1+11:왜 \
b5f3+b:왭 b641+11:외 b653+b:욉 b661+11:요 b673+b:욥 b681+11:우 b693+b:웁 b6a1+11:워 b6b3+b:웝 b6c1+11:웨 \
b6d3+b:웹 b6e1+11:위 b6f3+b:윕 b741+11:유 b753+b:윱 b761+11:으 b773+b:읍 b781+11:의 b793+b:읩 b7a1+11:이 \
b7b3+b:입 b841:ㅈ b861+11:자 b873+b:잡 b881+11:재 b893+b:잽 b8a1+11:쟈 b8b3+b:쟙 b8c1+11:쟤 b8d3+b:쟵 \
b8e1+11:저 b8f3+b:접 b941+11:제 b953+b:젭 b961+11:져 b973+b:졉 b981+11:졔 b993+b:졥 b9a1+11:조 b9b3+b:좁 \
b9c1+11:좌 b9d3+b:좝 b9e1+11:좨 b9f3+b:좹 ba41+11:죄 ba53+b:죕 ba61+11:죠 ba73+b:죱 ba81+11:주 ba93+b:줍 \
baa1+11:줘 bab3+b:줩 bac1+11:줴 bad3+b:쥅 bae1+11:쥐 baf3+b:쥡 bb41+11:쥬 bb53+b:쥽 bb61+11:즈 bb73+b:즙 \
bb81+11:즤 bb93+b:즵 bba1+11:지 bbb3+b:집 bc41:ㅉ bc61+11:짜 bc73+b:짭 bc81+11:째 bc93+b:쨉 bca1+11:쨔 \
bcb3+b:쨥 bcc1+11:쨰 bcd3+b:쩁 bce1+11:쩌 bcf3+b:쩝 bd41+11:쩨 bd53+b:쩹 bd61+11:쪄 bd73+b:쪕 bd81+11:쪠 \
bd93+b:쪱 bda1+11:쪼 bdb3+b:쫍 bdc1+11:쫘 bdd3+b:쫩 bde1+11:쫴 bdf3+b:쬅 be41+11:쬐 be53+b:쬡 be61+11:쬬 \
be73+b:쬽 be81+11:쭈 be93+b:쭙 bea1+11:쭤 beb3+b:쭵 bec1+11:쮀 bed3+b:쮑 bee1+11:쮜 bef3+b:쮭 bf41+11:쮸 \
bf53+b:쯉 bf61+11:쯔 bf73+b:쯥 bf81+11:쯰 bf93+b:찁 bfa1+11:찌 bfb3+b:찝 c041:ㅊ c061+11:차 c073+b:찹 \
c081+11:채 c093+b:챕 c0a1+11:챠 c0b3+b:챱 c0c1+11:챼 c0d3+b:첍 c0e1+11:처 c0f3+b:첩 c141+11:체 c153+b:쳅 \
c161+11:쳐 c173+b:쳡 c181+11:쳬 c193+b:쳽 c1a1+11:초 c1b3+b:촙 c1c1+11:촤 c1d3+b:촵 c1e1+11:쵀 c1f3+b:쵑 \
c241+11:최 c253+b:쵭 c261+11:쵸 c273+b:춉 c281+11:추 c293+b:춥 c2a1+11:춰 c2b3+b:췁 c2c1+11:췌 c2d3+b:췝 \
c2e1+11:취 c2f3+b:췹 c341+11:츄 c353+b:츕 c361+11:츠 c373+b:츱 c381+11:츼 c393+b:칍 c3a1+11:치 c3b3+b:칩 \
c441:ㅋ c461+11:카 c473+b:캅 c481+11:캐 c493+b:캡 c4a1+11:캬 c4b3+b:캽 c4c1+11:컈 c4d3+b:컙 c4e1+11:커 \
c4f3+b:컵 c541+11:케 c553+b:켑 c561+11:켜 c573+b:켭 c581+11:켸 c593+b:콉 c5a1+11:코 c5b3+b:콥 c5c1+11:콰 \
c5d3+b:쾁 c5e1+11:쾌 c5f3+b:쾝 c641+11:쾨 c653+b:쾹 c661+11:쿄 c673+b:쿕 c681+11:쿠 c693+b:쿱 c6a1+11:쿼 \
c6b3+b:퀍 c6c1+11:퀘 c6d3+b:퀩 c6e1+11:퀴 c6f3+b:큅 c741+11:큐 c753+b:큡 c761+11:크 c773+b:큽 c781+11:킈 \
c793+b:킙 c7a1+11:키 c7b3+b:킵 c841:ㅌ c861+11:타 c873+b:탑 c881+11:태 c893+b:탭 c8a1+11:탸 c8b3+b:턉 \
c8c1+11:턔 c8d3+b:턥 c8e1+11:터 c8f3+b:텁 c941+11:테 c953+b:텝 c961+11:텨 c973+b:텹 c981+11:톄 c993+b:톕 \
c9a1+11:토 c9b3+b:톱 c9c1+11:톼 c9d3+b:퇍 c9e1+11:퇘 c9f3+b:퇩 ca41+11:퇴 ca53+b:툅 ca61+11:툐 ca73+b:툡 \
ca81+11:투 ca93+b:툽 caa1+11:퉈 cab3+b:퉙 cac1+11:퉤 cad3+b:퉵 cae1+11:튀 caf3+b:튑 cb41+11:튜 cb53+b:튭 \
cb61+11:트 cb73+b:틉 cb81+11:틔 cb93+b:틥 cba1+11:티 cbb3+b:팁 cc41:ㅍ cc61+11:파 cc73+b:팝 cc81+11:패 \
cc93+b:팹 cca1+11:퍄 ccb3+b:퍕 ccc1+11:퍠 ccd3+b:퍱 cce1+11:퍼 ccf3+b:펍 cd41+11:페 cd53+b:펩 cd61+11:펴 \
cd73+b:폅 cd81+11:폐 cd93+b:폡 cda1+11:포 cdb3+b:폽 cdc1+11:퐈 cdd3+b:퐙 cde1+11:퐤 cdf3+b:퐵 ce41+11:푀 \
ce53+b:푑 ce61+11:표 ce73+b:푭 ce81+11:푸 ce93+b:풉 cea1+11:풔 ceb3+b:풥 cec1+11:풰 ced3+b:퓁 cee1+11:퓌 \
cef3+b:퓝 cf41+11:퓨 cf53+b:퓹 cf61+11:프 cf73+b:픕 cf81+11:픠 cf93+b:픱 cfa1+11:피 cfb3+b:핍 d041:ㅎ \
d061+11:하 d073+b:합 d081+11:해 d093+b:햅 d0a1+11:햐 d0b3+b:햡 d0c1+11:햬 d0d3+b:햽 d0e1+11:허 d0f3+b:헙 \
d141+11:헤 d153+b:헵 d161+11:혀 d173+b:협 d181+11:혜 d193+b:혭 d1a1+11:호 d1b3+b:홉 d1c1+11:화 d1d3+b:홥 \
d1e1+11:홰 d1f3+b:횁 d241+11:회 d253+b:횝 d261+11:효 d273+b:횹 d281+11:후 d293+b:훕 d2a1+11:훠 d2b3+b:훱 \
d2c1+11:훼 d2d3+b:휍 d2e1+11:휘 d2f3+b:휩 d341+11:휴 d353+b:흅 d361+11:흐 d373+b:흡 d381+11:희 d393+b:흽 \
d3a1+11:히 d3b3+b:힙 d931:\u3000、。·‥…¨〃\xad―∥＼∼‘’“ d941:”〔〕〈〉《》「」『』【】±×÷ \
d951:≠≤≥∞∴°′″℃Å￠￡￥♂♀∠ d961:⊥⌒∂∇≡≒§※☆★○●◎◇◆□ d971:■△▲▽▼→←↑↓↔〓≪≫√ d991:∽∝∵∫∬∈∋⊆⊇⊂⊃∪∩∧∨￢ \
d9a1:⇒⇔∀∃´～ˇ˘˝˚˙¸˛¡¿ː d9b1:∮∑∏¤℉‰◁◀▷▶♤♠♡♥♧♣ d9c1:⊙◈▣◐◑▒▤▥▨▧▦▩♨☏☎☜ d9d1:☞¶†‡↕↗↙↖↘♭♩♪♬㉿㈜№ \
d9e1:㏇™㏂㏘℡€® da31:！＂＃＄％＆＇（）＊＋，－．／０ da41:１２３４５６７８９：；＜＝＞？＠ \
da51:ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰ da61:ＱＲＳＴＵＶＷＸＹＺ［￦］＾＿｀ \
da71:ａｂｃｄｅｆｇｈｉｊｋｌｍｎ da91:ｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝￣ dad4+2b:ㅤ db31+a:ⅰ db40+a:Ⅰ \
db51:ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠ db61:ΡΣΤΥΦΧΨΩ db71+e:α db91:οπρστυφχψω dba1:─│┌┐┘└├┬┤┴┼━┃┏┓┛ dbb1:┗┣┳┫┻╋┠┯┨┷┿┝┰┥┸╂ \
dbc1:┒┑┚┙┖┕┎┍┞┟┡┢┦┧┩┪ dbd1:┭┮┱┲┵┶┹┺┽┾╀╁╃╄╅╆ dbe1:╇╈╉╊ dc31:㎕㎖㎗ℓ㎘㏄㎣㎤㎥㎦㎙㎚㎛㎜㎝㎞ \
dc41:㎟㎠㎡㎢㏊㎍㎎㎏㏏㎈㎉㏈㎧㎨㎰㎱ dc51:㎲㎳㎴㎵㎶㎷㎸㎹㎀㎁㎂㎃㎄㎺㎻㎼ \
dc61:㎽㎾㎿㎐㎑㎒㎓㎔Ω㏀㏁㎊㎋㎌㏖㏅ dc71:㎭㎮㎯㏛㎩㎪㎫㎬㏝㏐㏓㏃㏉㏜ dc91:㏆ dca1:ÆÐªĦ dca6:Ĳ \
dca8:ĿŁØŒºÞŦŊ dcb1:㉠㉡㉢㉣㉤㉥㉦㉧㉨㉩㉪㉫㉬㉭㉮㉯ dcc1:㉰㉱㉲㉳㉴㉵㉶㉷㉸㉹㉺㉻ⓐⓑⓒⓓ \
dcd1:ⓔⓕⓖⓗⓘⓙⓚⓛⓜⓝⓞⓟⓠⓡⓢⓣ dce1:ⓤⓥⓦⓧⓨⓩ①②③④⑤⑥⑦⑧⑨⑩ dcf1:⑪⑫⑬⑭⑮½⅓⅔¼¾⅛⅜⅝⅞ dd31:æđðħıĳĸŀłøœßþŧŋŉ \
dd41:㈀㈁㈂㈃㈄㈅㈆㈇㈈㈉㈊㈋㈌㈍㈎㈏ dd51:㈐㈑㈒㈓㈔㈕㈖㈗㈘㈙㈚㈛⒜⒝⒞⒟ dd61:⒠⒡⒢⒣⒤⒥⒦⒧⒨⒩⒪⒫⒬⒭⒮⒯ \
dd71:⒰⒱⒲⒳⒴⒵⑴⑵⑶⑷⑸⑹⑺⑻ dd91:⑼⑽⑾⑿⒀⒁⒂¹²³⁴ⁿ₁₂₃₄ dda1:ぁあぃいぅうぇえぉおかがきぎくぐ \
ddb1:けげこごさざしじすずせぜそぞただ ddc1:ちぢっつづてでとどなにぬねのはば \
ddd1:ぱひびぴふぶぷへべぺほぼぽまみむ dde1:めもゃやゅゆょよらりるれろゎわゐ ddf1:ゑをん de31+4e:ァ \
de91+8:ワ dea1:АБВГДЕЁЖЗИЙКЛМНО deb1:ПРСТУФХЦЧШЩЪЫЬЭЮ dec1:Я ded1:абвгдеёжзийклмно dee1:прстуфхцчшщъыьэю \
def1:я e031:伽佳假價加可呵哥嘉嫁家暇架枷柯歌 e041:珂痂稼苛茄街袈訶賈跏軻迦駕刻却各 \
e051:恪慤殼珏脚覺角閣侃刊墾奸姦干幹懇 e061:揀杆柬桿澗癎看磵稈竿簡肝艮艱諫間 \
e071:乫喝曷渴碣竭葛褐蝎鞨勘坎堪嵌 e091:感憾戡敢柑橄減甘疳監瞰紺邯鑑鑒龕 \
e0a1:匣岬甲胛鉀閘剛堈姜岡崗康强彊慷江 e0b1:畺疆糠絳綱羌腔舡薑襁講鋼降鱇介价 \
e0c1:個凱塏愷愾慨改槪漑疥皆盖箇芥蓋豈 e0d1:鎧開喀客坑更粳羹醵倨去居巨拒据據 \
e0e1:擧渠炬祛距踞車遽鉅鋸乾件健巾建愆 e0f1:楗腱虔蹇鍵騫乞傑杰桀儉劍劒檢 \
e131:瞼鈐黔劫怯迲偈憩揭擊格檄激膈覡隔 e141:堅牽犬甄絹繭肩見譴遣鵑抉決潔結缺 \
e151:訣兼慊箝謙鉗鎌京俓倞傾儆勁勍卿坰 e161:境庚徑慶憬擎敬景暻更梗涇炅烱璟璥 \
e171:瓊痙硬磬竟競絅經耕耿脛莖警輕 e191:逕鏡頃頸驚鯨係啓堺契季屆悸戒桂械 \
e1a1:棨溪界癸磎稽系繫繼計誡谿階鷄古叩 e1b1:告呱固姑孤尻庫拷攷故敲暠枯槁沽痼 \
e1c1:皐睾稿羔考股膏苦苽菰藁蠱袴誥賈辜 e1d1:錮雇顧高鼓哭斛曲梏穀谷鵠困坤崑昆 \
e1e1:梱棍滾琨袞鯤汨滑骨供公共功孔工恐 e1f1:恭拱控攻珙空蚣貢鞏串寡戈果瓜 \
e231:科菓誇課跨過鍋顆廓槨藿郭串冠官寬 e241:慣棺款灌琯瓘管罐菅觀貫關館刮恝括 \
e251:适侊光匡壙廣曠洸炚狂珖筐胱鑛卦掛 e261:罫乖傀塊壞怪愧拐槐魁宏紘肱轟交僑 \
e271:咬喬嬌嶠巧攪敎校橋狡皎矯絞翹 e291:膠蕎蛟較轎郊餃驕鮫丘久九仇俱具勾 \
e2a1:區口句咎嘔坵垢寇嶇廐懼拘救枸柩構 e2b1:歐毆毬求溝灸狗玖球瞿矩究絿耉臼舅 \
e2c1:舊苟衢謳購軀逑邱鉤銶駒驅鳩鷗龜國 e2d1:局菊鞠鞫麴君窘群裙軍郡堀屈掘窟宮 \
e2e1:弓穹窮芎躬倦券勸卷圈拳捲權淃眷厥 e2f1:獗蕨蹶闕机櫃潰詭軌饋句晷歸貴 \
e331:鬼龜叫圭奎揆槻珪硅窺竅糾葵規赳逵 e341:閨勻均畇筠菌鈞龜橘克剋劇戟棘極隙 \
e351:僅劤勤懃斤根槿瑾筋芹菫覲謹近饉契 e361:今妗擒昑檎琴禁禽芩衾衿襟金錦伋及 \
e371:急扱汲級給亘兢矜肯企伎其冀嗜 e391:器圻基埼夔奇妓寄岐崎己幾忌技旗旣 \
e3a1:朞期杞棋棄機欺氣汽沂淇玘琦琪璂璣 e3b1:畸畿碁磯祁祇祈祺箕紀綺羈耆耭肌記 \
e3c1:譏豈起錡錤飢饑騎騏驥麒緊佶吉拮桔 e3d1:金喫儺喇奈娜懦懶拏拿癩羅蘿螺裸邏 \
e3e1:那樂洛烙珞落諾酪駱亂卵暖欄煖爛蘭 e3f1:難鸞捏捺南嵐枏楠湳濫男藍襤拉 \
e431:納臘蠟衲囊娘廊朗浪狼郎乃來內奈柰 e441:耐冷女年撚秊念恬拈捻寧寗努勞奴弩 \
e451:怒擄櫓爐瑙盧老蘆虜路露駑魯鷺碌祿 e461:綠菉錄鹿論壟弄濃籠聾膿農惱牢磊腦 \
e471:賂雷尿壘屢樓淚漏累縷陋嫩訥杻 e491:紐勒肋凜凌稜綾能菱陵尼泥匿溺多茶 \
e4a1:丹亶但單團壇彖斷旦檀段湍短端簞緞 e4b1:蛋袒鄲鍛撻澾獺疸達啖坍憺擔曇淡湛 \
e4c1:潭澹痰聃膽蕁覃談譚錟沓畓答踏遝唐 e4d1:堂塘幢戇撞棠當糖螳黨代垈坮大對岱 \
e4e1:帶待戴擡玳臺袋貸隊黛宅德悳倒刀到 e4f1:圖堵塗導屠島嶋度徒悼挑掉搗桃 \
e531:棹櫂淘渡滔濤燾盜睹禱稻萄覩賭跳蹈 e541:逃途道都鍍陶韜毒瀆牘犢獨督禿篤纛 \
e551:讀墩惇敦旽暾沌焞燉豚頓乭突仝冬凍 e561:動同憧東桐棟洞潼疼瞳童胴董銅兜斗 \
e571:杜枓痘竇荳讀豆逗頭屯臀芚遁遯 e591:鈍得嶝橙燈登等藤謄鄧騰喇懶拏癩羅 \
e5a1:蘿螺裸邏樂洛烙珞絡落諾酪駱丹亂卵 e5b1:欄欒瀾爛蘭鸞剌辣嵐擥攬欖濫籃纜藍 \
e5c1:襤覽拉臘蠟廊朗浪狼琅瑯螂郞來崍徠 e5d1:萊冷掠略亮倆兩凉梁樑粮粱糧良諒輛 \
e5e1:量侶儷勵呂廬慮戾旅櫚濾礪藜蠣閭驢 e5f1:驪麗黎力曆歷瀝礫轢靂憐戀攣漣 \
e631:煉璉練聯蓮輦連鍊冽列劣洌烈裂廉斂 e641:殮濂簾獵令伶囹寧岺嶺怜玲笭羚翎聆 \
e651:逞鈴零靈領齡例澧禮醴隷勞怒撈擄櫓 e661:潞瀘爐盧老蘆虜路輅露魯鷺鹵碌祿綠 \
e671:菉錄鹿麓論壟弄朧瀧瓏籠聾儡瀨 e691:牢磊賂賚賴雷了僚寮廖料燎療瞭聊蓼 \
e6a1:遼鬧龍壘婁屢樓淚漏瘻累縷蔞褸鏤陋 e6b1:劉旒柳榴流溜瀏琉瑠留瘤硫謬類六戮 \
e6c1:陸侖倫崙淪綸輪律慄栗率隆勒肋凜凌 e6d1:楞稜綾菱陵俚利厘吏唎履悧李梨浬犁 \
e6e1:狸理璃異痢籬罹羸莉裏裡里釐離鯉吝 e6f1:潾燐璘藺躪隣鱗麟林淋琳臨霖砬 \
e731:立笠粒摩瑪痲碼磨馬魔麻寞幕漠膜莫 e741:邈万卍娩巒彎慢挽晩曼滿漫灣瞞萬蔓 \
e751:蠻輓饅鰻唜抹末沫茉襪靺亡妄忘忙望 e761:網罔芒茫莽輞邙埋妹媒寐昧枚梅每煤 \
e771:罵買賣邁魅脈貊陌驀麥孟氓猛盲 e791:盟萌冪覓免冕勉棉沔眄眠綿緬面麵滅 \
e7a1:蔑冥名命明暝椧溟皿瞑茗蓂螟酩銘鳴 e7b1:袂侮冒募姆帽慕摸摹暮某模母毛牟牡 \
e7c1:瑁眸矛耗芼茅謀謨貌木沐牧目睦穆鶩 e7d1:歿沒夢朦蒙卯墓妙廟描昴杳渺猫竗苗 \
e7e1:錨務巫憮懋戊拇撫无楙武毋無珷畝繆 e7f1:舞茂蕪誣貿霧鵡墨默們刎吻問文 \
e831:汶紊紋聞蚊門雯勿沕物味媚尾嵋彌微 e841:未梶楣渼湄眉米美薇謎迷靡黴岷悶愍 \
e851:憫敏旻旼民泯玟珉緡閔密蜜謐剝博拍 e861:搏撲朴樸泊珀璞箔粕縛膊舶薄迫雹駁 \
e871:伴半反叛拌搬攀斑槃泮潘班畔瘢 e891:盤盼磐磻礬絆般蟠返頒飯勃拔撥渤潑 \
e8a1:發跋醱鉢髮魃倣傍坊妨尨幇彷房放方 e8b1:旁昉枋榜滂磅紡肪膀舫芳蒡蚌訪謗邦 \
e8c1:防龐倍俳北培徘拜排杯湃焙盃背胚裴 e8d1:裵褙賠輩配陪伯佰帛柏栢白百魄幡樊 \
e8e1:煩燔番磻繁蕃藩飜伐筏罰閥凡帆梵氾 e8f1:汎泛犯範范法琺僻劈壁擘檗璧癖 \
e931:碧蘗闢霹便卞弁變辨辯邊別瞥鱉鼈丙 e941:倂兵屛幷昞昺柄棅炳甁病秉竝輧餠騈 \
e951:保堡報寶普步洑湺潽珤甫菩補褓譜輔 e961:伏僕匐卜宓復服福腹茯蔔複覆輹輻馥 \
e971:鰒本乶俸奉封峯峰捧棒烽熢琫縫 e991:蓬蜂逢鋒鳳不付俯傅剖副否咐埠夫婦 \
e9a1:孚孵富府復扶敷斧浮溥父符簿缶腐腑 e9b1:膚艀芙莩訃負賦賻赴趺部釜阜附駙鳧 \
e9c1:北分吩噴墳奔奮忿憤扮昐汾焚盆粉糞 e9d1:紛芬賁雰不佛弗彿拂崩朋棚硼繃鵬丕 \
e9e1:備匕匪卑妃婢庇悲憊扉批斐枇榧比毖 e9f1:毗毘沸泌琵痺砒碑秕秘粃緋翡肥 \
ea31:脾臂菲蜚裨誹譬費鄙非飛鼻嚬嬪彬斌 ea41:檳殯浜濱瀕牝玭貧賓頻憑氷聘騁乍事 \
ea51:些仕伺似使俟僿史司唆嗣四士奢娑寫 ea61:寺射巳師徙思捨斜斯柶査梭死沙泗渣 \
ea71:瀉獅砂社祀祠私篩紗絲肆舍莎蓑 ea91:蛇裟詐詞謝賜赦辭邪飼駟麝削數朔索 \
eaa1:傘刪山散汕珊産疝算蒜酸霰乷撒殺煞 eab1:薩三參杉森渗芟蔘衫揷澁鈒颯上傷像 \
eac1:償商喪嘗孀尙峠常床庠廂想桑橡湘爽 ead1:牀狀相祥箱翔裳觴詳象賞霜塞璽賽嗇 \
eae1:塞穡索色牲生甥省笙墅壻嶼序庶徐恕 eaf1:抒捿敍暑曙書栖棲犀瑞筮絮緖署 \
eb31:胥舒薯西誓逝鋤黍鼠夕奭席惜昔晳析 eb41:汐淅潟石碩蓆釋錫仙僊先善嬋宣扇敾 \
eb51:旋渲煽琁瑄璇璿癬禪線繕羨腺膳船蘚 eb61:蟬詵跣選銑鐥饍鮮卨屑楔泄洩渫舌薛 \
eb71:褻設說雪齧剡暹殲纖蟾贍閃陝攝 eb91:涉燮葉城姓宬性惺成星晟猩珹盛省筬 \
eba1:聖聲腥誠醒世勢歲洗稅笹細說貰召嘯 ebb1:塑宵小少巢所掃搔昭梳沼消溯瀟炤燒 \
ebc1:甦疏疎瘙笑篠簫素紹蔬蕭蘇訴逍遡邵 ebd1:銷韶騷俗屬束涑粟續謖贖速孫巽損蓀 \
ebe1:遜飡率宋悚松淞訟誦送頌刷殺灑碎鎖 ebf1:衰釗修受嗽囚垂壽嫂守岫峀帥愁 \
ec31:戍手授搜收數樹殊水洙漱燧狩獸琇璲 ec41:瘦睡秀穗竪粹綏綬繡羞脩茱蒐蓚藪袖 \
ec51:誰讐輸遂邃酬銖銹隋隧隨雖需須首髓 ec61:鬚叔塾夙孰宿淑潚熟琡璹肅菽巡徇循 \
ec71:恂旬栒楯橓殉洵淳珣盾瞬筍純脣 ec91:舜荀蓴蕣詢諄醇錞順馴戌術述鉥崇崧 \
eca1:嵩瑟膝蝨濕拾習褶襲丞乘僧勝升承昇 ecb1:繩蠅陞侍匙嘶始媤尸屎屍市弑恃施是 \
ecc1:時枾柴猜矢示翅蒔蓍視試詩諡豕豺埴 ecd1:寔式息拭植殖湜熄篒蝕識軾食飾伸侁 \
ece1:信呻娠宸愼新晨燼申神紳腎臣莘薪藎 ecf1:蜃訊身辛辰迅失室實悉審尋心沁 \
ed31:沈深瀋甚芯諶什十拾雙氏亞俄兒啞娥 ed41:峨我牙芽莪蛾衙訝阿雅餓鴉鵝堊岳嶽 \
ed51:幄惡愕握樂渥鄂鍔顎鰐齷安岸按晏案 ed61:眼雁鞍顔鮟斡謁軋閼唵岩巖庵暗癌菴 \
ed71:闇壓押狎鴨仰央怏昻殃秧鴦厓哀 ed91:埃崖愛曖涯碍艾隘靄厄扼掖液縊腋額 \
eda1:櫻罌鶯鸚也倻冶夜惹揶椰爺耶若野弱 edb1:掠略約若葯蒻藥躍亮佯兩凉壤孃恙揚 \
edc1:攘敭暘梁楊樣洋瀁煬痒瘍禳穰糧羊良 edd1:襄諒讓釀陽量養圄御於漁瘀禦語馭魚 \
ede1:齬億憶抑檍臆偃堰彦焉言諺孼蘖俺儼 edf1:嚴奄掩淹嶪業円予余勵呂女如廬 \
ee31:旅歟汝濾璵礖礪與艅茹輿轝閭餘驪麗 ee41:黎亦力域役易曆歷疫繹譯轢逆驛嚥堧 \
ee51:姸娟宴年延憐戀捐挻撚椽沇沿涎涓淵 ee61:演漣烟然煙煉燃燕璉硏硯秊筵緣練縯 \
ee71:聯衍軟輦蓮連鉛鍊鳶列劣咽悅涅 ee91:烈熱裂說閱厭廉念捻染殮炎焰琰艶苒 \
eea1:簾閻髥鹽曄獵燁葉令囹塋寧嶺嶸影怜 eeb1:映暎楹榮永泳渶潁濚瀛瀯煐營獰玲瑛 \
eec1:瑩瓔盈穎纓羚聆英詠迎鈴鍈零霙靈領 eed1:乂倪例刈叡曳汭濊猊睿穢芮藝蘂禮裔 \
eee1:詣譽豫醴銳隸霓預五伍俉傲午吾吳嗚 eef1:塢墺奧娛寤悟惡懊敖旿晤梧汚澳 \
ef31:烏熬獒筽蜈誤鰲鼇屋沃獄玉鈺溫瑥瘟 ef41:穩縕蘊兀壅擁瓮甕癰翁邕雍饔渦瓦窩 \
ef51:窪臥蛙蝸訛婉完宛梡椀浣玩琓琬碗緩 ef61:翫脘腕莞豌阮頑曰往旺枉汪王倭娃歪 \
ef71:矮外嵬巍猥畏了僚僥凹堯夭妖姚 ef91:寥寮尿嶢拗搖撓擾料曜樂橈燎燿瑤療 \
efa1:窈窯繇繞耀腰蓼蟯要謠遙遼邀饒慾欲 efb1:浴縟褥辱俑傭冗勇埇墉容庸慂榕涌湧 \
efc1:溶熔瑢用甬聳茸蓉踊鎔鏞龍于佑偶優 efd1:又友右宇寓尤愚憂旴牛玗瑀盂祐禑禹 \
efe1:紆羽芋藕虞迂遇郵釪隅雨雩勖彧旭昱 eff1:栯煜稶郁頊云暈橒殞澐熉耘芸蕓 \
f031:運隕雲韻蔚鬱亐熊雄元原員圓園垣媛 f041:嫄寃怨愿援沅洹湲源爰猿瑗苑袁轅遠 \
f051:阮院願鴛月越鉞位偉僞危圍委威尉慰 f061:暐渭爲瑋緯胃萎葦蔿蝟衛褘謂違韋魏 \
f071:乳侑儒兪劉唯喩孺宥幼幽庾悠惟 f091:愈愉揄攸有杻柔柚柳楡楢油洧流游溜 \
f0a1:濡猶猷琉瑜由留癒硫紐維臾萸裕誘諛 f0b1:諭踰蹂遊逾遺酉釉鍮類六堉戮毓肉育 \
f0c1:陸倫允奫尹崙淪潤玧胤贇輪鈗閏律慄 f0d1:栗率聿戎瀜絨融隆垠恩慇殷誾銀隱乙 \
f0e1:吟淫蔭陰音飮揖泣邑凝應膺鷹依倚儀 f0f1:宜意懿擬椅毅疑矣義艤薏蟻衣誼 \
f131:議醫二以伊利吏夷姨履已弛彛怡易李 f141:梨泥爾珥理異痍痢移罹而耳肄苡荑裏 \
f151:裡貽貳邇里離飴餌匿溺瀷益翊翌翼謚 f161:人仁刃印吝咽因姻寅引忍湮燐璘絪茵 \
f171:藺蚓認隣靭靷鱗麟一佚佾壹日溢 f191:逸鎰馹任壬妊姙恁林淋稔臨荏賃入卄 \
f1a1:立笠粒仍剩孕芿仔刺咨姉姿子字孜恣 f1b1:慈滋炙煮玆瓷疵磁紫者自茨蔗藉諮資 \
f1c1:雌作勺嚼斫昨灼炸爵綽芍酌雀鵲孱棧 f1d1:殘潺盞岑暫潛箴簪蠶雜丈仗匠場墻壯 \
f1e1:奬將帳庄張掌暲杖樟檣欌漿牆狀獐璋 f1f1:章粧腸臟臧莊葬蔣薔藏裝贓醬長 \
f231:障再哉在宰才材栽梓渽滓災縡裁財載 f241:齋齎爭箏諍錚佇低儲咀姐底抵杵楮樗 \
f251:沮渚狙猪疽箸紵苧菹著藷詛貯躇這邸 f261:雎齟勣吊嫡寂摘敵滴狄炙的積笛籍績 \
f271:翟荻謫賊赤跡蹟迪迹適鏑佃佺傳 f291:全典前剪塡塼奠專展廛悛戰栓殿氈澱 \
f2a1:煎琠田甸畑癲筌箋箭篆纏詮輾轉鈿銓 f2b1:錢鐫電顚顫餞切截折浙癤竊節絶占岾 \
f2c1:店漸点粘霑鮎點接摺蝶丁井亭停偵呈 f2d1:姃定幀庭廷征情挺政整旌晶晸柾楨檉 \
f2e1:正汀淀淨渟湞瀞炡玎珽町睛碇禎程穽 f2f1:精綎艇訂諪貞鄭酊釘鉦鋌錠霆靖 \
f331:靜頂鼎制劑啼堤帝弟悌提梯濟祭第臍 f341:薺製諸蹄醍除際霽題齊俎兆凋助嘲弔 \
f351:彫措操早晁曺曹朝條棗槽漕潮照燥爪 f361:璪眺祖祚租稠窕粗糟組繰肇藻蚤詔調 \
f371:趙躁造遭釣阻雕鳥族簇足鏃存尊 f391:卒拙猝倧宗從悰慫棕淙琮種終綜縱腫 \
f3a1:踪踵鍾鐘佐坐左座挫罪主住侏做姝胄 f3b1:呪周嗾奏宙州廚晝朱柱株注洲湊澍炷 \
f3c1:珠疇籌紂紬綢舟蛛註誅走躊輳週酎酒 f3d1:鑄駐竹粥俊儁准埈寯峻晙樽浚準濬焌 \
f3e1:畯竣蠢逡遵雋駿茁中仲衆重卽櫛楫汁 f3f1:葺增憎曾拯烝甑症繒蒸證贈之只 \
f431:咫地址志持指摯支旨智枝枳止池沚漬 f441:知砥祉祗紙肢脂至芝芷蜘誌識贄趾遲 \
f451:直稙稷織職唇嗔塵振搢晉晋桭榛殄津 f461:溱珍瑨璡畛疹盡眞瞋秦縉縝臻蔯袗診 \
f471:賑軫辰進鎭陣陳震侄叱姪嫉帙桎 f491:瓆疾秩窒膣蛭質跌迭斟朕什執潗緝輯 \
f4a1:鏶集徵懲澄且侘借叉嗟嵯差次此磋箚 f4b1:茶蹉車遮捉搾着窄錯鑿齪撰澯燦璨瓚 \
f4c1:竄簒纂粲纘讚贊鑽餐饌刹察擦札紮僭 f4d1:參塹慘慙懺斬站讒讖倉倡創唱娼廠彰 \
f4e1:愴敞昌昶暢槍滄漲猖瘡窓脹艙菖蒼債 f4f1:埰寀寨彩採砦綵菜蔡采釵冊柵策 \
f531:責凄妻悽處倜刺剔尺慽戚拓擲斥滌瘠 f541:脊蹠陟隻仟千喘天川擅泉淺玔穿舛薦 \
f551:賤踐遷釧闡阡韆凸哲喆徹撤澈綴輟轍 f561:鐵僉尖沾添甛瞻簽籤詹諂堞妾帖捷牒 \
f571:疊睫諜貼輒廳晴淸聽菁請靑鯖切 f591:剃替涕滯締諦逮遞體初剿哨憔抄招梢 \
f5a1:椒楚樵炒焦硝礁礎秒稍肖艸苕草蕉貂 f5b1:超酢醋醮促囑燭矗蜀觸寸忖村邨叢塚 \
f5c1:寵悤憁摠總聰蔥銃撮催崔最墜抽推椎 f5d1:楸樞湫皺秋芻萩諏趨追鄒酋醜錐錘鎚 \
f5e1:雛騶鰍丑畜祝竺筑築縮蓄蹙蹴軸逐春 f5f1:椿瑃出朮黜充忠沖蟲衝衷悴膵萃 \
f631:贅取吹嘴娶就炊翠聚脆臭趣醉驟鷲側 f641:仄厠惻測層侈値嗤峙幟恥梔治淄熾痔 \
f651:痴癡稚穉緇緻置致蚩輜雉馳齒則勅飭 f661:親七柒漆侵寢枕沈浸琛砧針鍼蟄秤稱 \
f671:快他咤唾墮妥惰打拖朶楕舵陀馱 f691:駝倬卓啄坼度托拓擢晫柝濁濯琢琸託 \
f6a1:鐸呑嘆坦彈憚歎灘炭綻誕奪脫探眈耽 f6b1:貪塔搭榻宕帑湯糖蕩兌台太怠態殆汰 \
f6c1:泰笞胎苔跆邰颱宅擇澤撑攄兎吐土討 f6d1:慟桶洞痛筒統通堆槌腿褪退頹偸套妬 \
f6e1:投透鬪慝特闖坡婆巴把播擺杷波派爬 f6f1:琶破罷芭跛頗判坂板版瓣販辦鈑 \
f731:阪八叭捌佩唄悖敗沛浿牌狽稗覇貝彭 f741:澎烹膨愎便偏扁片篇編翩遍鞭騙貶坪 \
f751:平枰萍評吠嬖幣廢弊斃肺蔽閉陛佈包 f761:匍匏咆哺圃布怖抛抱捕暴泡浦疱砲胞 \
f771:脯苞葡蒲袍褒逋鋪飽鮑幅暴曝瀑 f791:爆輻俵剽彪慓杓標漂瓢票表豹飇飄驃 \
f7a1:品稟楓諷豊風馮彼披疲皮被避陂匹弼 f7b1:必泌珌畢疋筆苾馝乏逼下何厦夏廈昰 \
f7c1:河瑕荷蝦賀遐霞鰕壑學虐謔鶴寒恨悍 f7d1:旱汗漢澣瀚罕翰閑閒限韓割轄函含咸 \
f7e1:啣喊檻涵緘艦銜陷鹹合哈盒蛤閤闔陜 f7f1:亢伉姮嫦巷恒抗杭桁沆港缸肛航 \
f831:行降項亥偕咳垓奚孩害懈楷海瀣蟹解 f841:該諧邂駭骸劾核倖幸杏荇行享向嚮珦 \
f851:鄕響餉饗香噓墟虛許憲櫶獻軒歇險驗 f861:奕爀赫革俔峴弦懸晛泫炫玄玹現眩睍 \
f871:絃絢縣舷衒見賢鉉顯孑穴血頁嫌 f891:俠協夾峽挾浹狹脅脇莢鋏頰亨兄刑型 \
f8a1:形泂滎瀅灐炯熒珩瑩荊螢衡逈邢鎣馨 f8b1:兮彗惠慧暳蕙蹊醯鞋乎互呼壕壺好岵 \
f8c1:弧戶扈昊晧毫浩淏湖滸澔濠濩灝狐琥 f8d1:瑚瓠皓祜糊縞胡芦葫蒿虎號蝴護豪鎬 \
f8e1:頀顥惑或酷婚昏混渾琿魂忽惚笏哄弘 f8f1:汞泓洪烘紅虹訌鴻化和嬅樺火畵 \
f931:禍禾花華話譁貨靴廓擴攫確碻穫丸喚 f941:奐宦幻患換歡晥桓渙煥環紈還驩鰥活 \
f951:滑猾豁闊凰幌徨恍惶愰慌晃晄榥況湟 f961:滉潢煌璜皇篁簧荒蝗遑隍黃匯回廻徊 \
f971:恢悔懷晦會檜淮澮灰獪繪膾茴蛔 f991:誨賄劃獲宖橫鐄哮嚆孝效斅曉梟涍淆 \
f9a1:爻肴酵驍侯候厚后吼喉嗅帿後朽煦珝 f9b1:逅勛勳塤壎焄熏燻薰訓暈薨喧暄煊萱 \
f9c1:卉喙毁彙徽揮暉煇諱輝麾休携烋畦虧 f9d1:恤譎鷸兇凶匈洶胸黑昕欣炘痕吃屹紇 \
f9e1:訖欠欽歆吸恰洽翕興僖凞喜噫囍姬嬉 f9f1:希憙憘戱晞曦熙熹熺犧禧稀羲詰 ", "\
d931<\u3000 8841<ㄱ 8c41<ㄲ 9041<ㄴ 9441<ㄷ 9c41<ㄹ a041<ㅁ a441<ㅂ ac41<ㅅ b041<ㅆ b441<ㅇ b841<ㅈ \
c041<ㅊ c441<ㅋ c841<ㅌ cc41<ㅍ d041<ㅎ "),
}
LONG_CODES = "\
0:80 24:a5 26:a9 2d:b2 32:b8 51:d8 59:e2 5f:eb 60:ee 64:f4 67:f8 68:fb 69:fd 6d:102 7e:114 85:11c 94:12c \
ac:145 af:149 b3:14e d0:16c 132:1cf 133:1d1 134:1d3 135:1d5 136:1d7 137:1d9 138:1db 139:1dd 155:1fa \
1ac:252 1bb:262 220:2c8 221:2cc 22e:2da 2e5:3a2 2e6:3aa 2ed:3c2 2ee:3ca 325:402 333:450 334:452 1ef2:2011 \
1ef4:2017 1ef5:201a 1ef7:201e 1efe:2027 1f07:2031 1f08:2034 1f09:2036 1f0e:203c 1f7e:20ad 1fd4:2104 \
1fd5:2106 1fd8:210a 1fe4:2117 1fee:2122 202c:216c 2030:217a 2046:2194 2048:219a 20b6:2209 20bc:2210 \
20bd:2212 20c0:2216 20c4:221b 20c6:2221 20c8:2224 20c9:2226 20ca:222c 20cc:222f 20d1:2238 20d6:223e \
20e0:2249 20e3:224d 20e8:2253 20f5:2262 20f7:2268 20fd:2270 2122:2296 2125:229a 2130:22a6 2149:22c0 \
219b:2313 22e8:246a 22f2:249c 2356:254c 235a:2574 2367:2590 236a:2596 2374:25a2 2384:25b4 238c:25be \
2394:25c8 2397:25cc 2399:25d0 23ab:25e6 23ca:2607 23cc:260a 2402:2641 2403:2643 2c41:2e82 2c43:2e85 \
2c46:2e89 2c48:2e8d 2c52:2e98 2c61:2ea8 2c63:2eab 2c66:2eaf 2c6a:2eb4 2c6c:2eb8 2c6f:2ebc 2c7d:2ecb \
2da2:2ffc 2da6:3004 2da7:3018 2dac:301f 2dae:302a 2dc2:303f 2dc4:3094 2dcb:309f 2dcd:30f7 2dd2:30ff \
2dd8:312a 2ece:322a 2ed5:3232 2f46:32a4 3030:3390 303c:339f 303e:33a2 3060:33c5 3069:33cf 306b:33d3 \
306d:33d6 30de:3448 3109:3474 3233:359f 32a2:360f 32ad:361b 35aa:3919 35ff:396f 365f:39d1 366d:39e0 \
3700:3a74 37da:3b4f 38f9:3c6f 396a:3ce1 3cdf:4057 3de7:4160 3fbe:4338 4032:43ad 4036:43b2 4061:43de \
4159:44d7 42ce:464d 42e2:4662 43a3:4724 43a8:472a 43fa:477d 440a:478e 45c3:4948 45f5:497b 45f7:497e \
45fb:4984 45fc:4987 4610:499c 4613:49a0 4629:49b8 48e8:4c78 490f:4ca4 497e:4d1a 4a12:4daf 4a63:9fa6 \
82bd:e76c 82be:e7c8 82bf:e7e7 82cc:e815 82cd:e819 82d2:e81f 82d9:e827 82dd:e82d 82e1:e833 82e9:e83c \
82f0:e844 8300:e856 830e:e865 93d5:f92d 9421:f97a 943c:f996 948d:f9e8 9496:f9f2 94b0:fa10 94b1:fa12 \
94b2:fa15 94b5:fa19 94bb:fa22 94bc:fa25 94be:fa2a 98c4:fe32 98c5:fe45 98c9:fe53 98ca:fe58 98cb:fe67 \
98cc:fe6c 9961:ff5f 99e2:ffe6 "
